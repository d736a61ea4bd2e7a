package perceptron

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tutti-midi/tutti/models/metrics"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
	"github.com/tutti-midi/tutti/models/region/profile"
)

// Reproduce runs the paper's experiments on songs of the named groups, and writes the figures beside the paper's.
func Reproduce(ctx context.Context, w io.Writer, examples []Example, groups []string, epochs int, seed uint64) error {
	panel, err := Train(ctx, examples, len(groups), Participants, epochs, seed)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%d perceptrons, %d songs, %d regions, %d epochs.\n", Participants, len(examples), len(groups), epochs)
	fmt.Fprint(w, "The paper's 1,603 songs are not known. These stand in for them and are harder, so expect lower accuracy.\n\n")
	scores := panel.Score(examples)
	table := metrics.NewTable("on the training songs, %", "mean", "least", "most", "paper: mean", "least", "most")
	table.Add(append(summary("units with a hit", scores, func(s Score) float64 { return s.Units }), "97.4", "97.3", "97.5")...)
	table.Add(append(summary("songs with all hits", scores, func(s Score) float64 { return s.Songs }), "88.1", "87.3", "88.7")...)
	fmt.Fprintln(w, table)
	if err := pilot(ctx, w, examples, len(groups), epochs, seed); err != nil {
		return err
	}

	var plain, weighted []profile.Profile
	for group, name := range groups {
		p := Profile(examples, group, name)
		plain, weighted = append(plain, p), append(weighted, p.Weigh(panel.MeanWeights(group)))
	}
	correlate(w, "plain profiles (table 6)", plain, "0.70 to 0.83, leaving out Afro-Atlantic")
	fmt.Fprintln(w)
	correlate(w, "weighted profiles (table 8)", weighted, "none further from 0 than -0.28")
	return nil
}

// Profile returns the plain profile of one group's songs.
func Profile(examples []Example, group int, name string) profile.Profile {
	var codings []canto.Coding
	for _, example := range examples {
		if example.Group == group {
			codings = append(codings, example.Coding)
		}
	}
	return profile.New(name, codings)
}

func summary(title string, scores []Score, measure func(Score) float64) []any {
	var values []float64
	for _, score := range scores {
		values = append(values, measure(score))
	}
	return []any{title, metrics.Percent(stat.Mean(values, nil)), metrics.Percent(slices.Min(values)), metrics.Percent(slices.Max(values))}
}

// pilot trains one perceptron on three quarters of the songs. The paper's figures are from its counts of hits and misses.
func pilot(ctx context.Context, w io.Writer, examples []Example, groups, epochs int, seed uint64) error {
	songs := slices.Clone(examples)
	rand.New(rand.NewPCG(seed, 1)).Shuffle(len(songs), func(i, j int) { songs[i], songs[j] = songs[j], songs[i] })
	train, test := songs[:len(songs)*3/4], songs[len(songs)*3/4:]
	panel, err := Train(ctx, train, groups, 1, epochs, seed)
	if err != nil {
		return err
	}
	table := metrics.NewTable("75/25 pilot, %", "songs", "units with a hit", "paper", "songs with all hits", "most active unit right")
	add := func(title string, songs []Example, paper float64) {
		s := panel.Score(songs)[0]
		table.Add(title, len(songs), metrics.Percent(s.Units), metrics.Percent(paper), metrics.Percent(s.Songs), metrics.Percent(s.Winner))
	}
	add("training", train, 7161.0/(7161+87))
	add("test", test, 2079.0/(2079+291))
	fmt.Fprintln(w, table)
	return nil
}

func correlate(w io.Writer, title string, profiles []profile.Profile, paper string) {
	header := []string{title}
	for _, p := range profiles[:len(profiles)-1] {
		header = append(header, p.Name)
	}
	table := metrics.NewTable(header...)
	var all []float64
	for i, p := range profiles[1:] {
		row := []any{p.Name}
		for _, other := range profiles[:i+1] {
			r := profile.Correlation(p, other)
			row, all = append(row, metrics.Fixed(r, 2)), append(all, r)
		}
		table.Add(row...)
	}
	fmt.Fprintf(w, "%vcorrelations from %.2f to %.2f; paper: %s\n", table, slices.Min(all), slices.Max(all), paper)
}
