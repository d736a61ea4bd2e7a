package fake

import (
	"errors"
	"slices"
	"strconv"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
)

// Outside text that a view must show as it stands, or escaped, and never act on.
const (
	Markup = `<img src=x onerror="document.title='hacked'"></script>`
	Escape = "\x1b]0;hacked\a\x1b[31m"
)

// Gallery is a stranger's plugin with an output of every kind, scope and hint.
// Its answers follow from the last note struck and the number of notes: see [galleryAnswers].
// Installed as "gallery", it is served by ServeIfPlugin.
var Gallery = sdk.Plugin{
	Info: sdk.Info{Name: "gallery", Title: "Gallery <b>of</b> hints", Version: "1", Options: []sdk.Option{
		{Name: "strings", Help: "of the grip", Default: "6", Choices: []string{"4", "6"}, Changeable: true},
		{Name: "sign", Help: "the motto, unless it is bad", Suggestions: []string{"hello"}, Changeable: true},
	}},
	Load: func(sdk.Options) (*sdk.Model, error) {
		return &sdk.Model{Spec: gallerySpec, Start: func(sdk.Session) sdk.Listener { return &galleryListener{} }}, nil
	},
}

var (
	colours = []string{"red", Markup, Escape + "blue"}
	cities  = []string{"Lima", "Lagos", "Kyoto"}
	octaves = []string{"48", "60", "72"}
)

var gallerySpec = sdk.Spec{
	Version: "g1",
	Inputs: []sdk.Input{
		{Medium: features.MIDI, Features: []features.ID{features.Notes}},
		{Medium: features.Table},
	},
	Outputs: []sdk.Output{
		{ID: "banner", Title: "Banner", Kind: sdk.Class, Hint: &sdk.Hint{Show: sdk.Headline}},
		{ID: "grip", Title: "Grip", Kind: sdk.Text, Hint: &sdk.Hint{
			Show: sdk.Fretboard, Tuning: []int{40, 45, 50, 55, 59, 64},
		}},
		{ID: "guess", Title: "Guess", Kind: sdk.Class, Scope: sdk.TimelineOnly, Labels: octaves,
			Names: []string{"C3", "C4", "C5"}, Hint: &sdk.Hint{Show: sdk.Pitches}},
		{ID: "weight", Title: "Weight", Kind: sdk.Number, Max: 12, Unit: "g", Hint: &sdk.Hint{Show: sdk.OnNote},
			Help: "A g is a gram <br>"},
		{ID: "season", Title: "Season", Kind: sdk.Class, Labels: []string{"s", "a", "w"},
			Names: []string{"summer", "autumn", "winter"}, Hint: &sdk.Hint{Show: sdk.History}},
		{ID: "height", Title: "Height", Kind: sdk.Number, Max: 127, Hint: &sdk.Hint{Show: sdk.History}},
		{ID: "city", Title: "City", Kind: sdk.Class, Labels: cities, Hint: &sdk.Hint{Show: sdk.Map, Places: []sdk.Place{
			{Latitude: -12, Longitude: -77}, {Latitude: 6.5, Longitude: 3.4}, {Latitude: 35, Longitude: 135.8},
		}}},
		{ID: "across", Title: "Across", Kind: sdk.Number, Min: -1, Max: 1},
		{ID: "up", Title: "Up", Kind: sdk.Number, Min: -1, Max: 1},
		{ID: "weather", Title: "Weather", Kind: sdk.Class, Labels: []string{"sun", "storm", "fog"}, Hint: &sdk.Hint{
			Show: sdk.Plane, X: "across", Y: "up", Corners: []string{"hot", "wild", "cold", "<i>mild</i>"},
			Target: []float64{0.5, -0.5},
		}},
		{ID: "spot", Title: "Spot", Kind: sdk.Point, Max: 12, Hint: &sdk.Hint{Show: sdk.Plane, Option: "sign"}},
		{ID: "dot", Title: "Dot", Kind: sdk.Point, Max: 12},
		{ID: "colour", Title: "Colour " + Escape + "<u>", Kind: sdk.Class, Labels: colours},
		{ID: "level", Title: "Level", Kind: sdk.Number, Max: 127, Unit: "<dB>"},
		{ID: "motto", Title: "Motto", Kind: sdk.Text},
		{ID: "shy", Title: "Shy", Kind: sdk.Class, Labels: []string{"yes", "no"}},
		{ID: "step", Title: "Step", Kind: sdk.Number, Scope: sdk.TimelineOnly, Hint: &sdk.Hint{Show: sdk.Pulse}},
		{ID: "novel", Title: "Novel", Kind: sdk.Number, Hint: &sdk.Hint{Show: "hologram"}},
		{ID: "footnote", Title: "Footnote", Kind: sdk.Number, Hint: &sdk.Hint{Show: sdk.Detail}},
		{ID: "total", Title: "Total", Kind: sdk.Number, Scope: sdk.SummaryOnly},
	},
}

type galleryListener struct{ notes, pitch int }

func (c *galleryListener) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	for _, row := range frame.Rows {
		answers.Records = append(answers.Records, sdk.Record{
			ID: row.Cells[0], Summary: summary(60+len(row.Cells), row.Line),
		})
	}
	if len(frame.Features) == 0 {
		return nil
	}
	for note := range frame.Notes() {
		if note.Kind != features.Struck {
			continue
		}
		c.notes, c.pitch = c.notes+1, int(note.Pitch)
		for _, p := range galleryAnswers(c.pitch, c.notes) {
			p.Time = note.Time
			answers.Add(p)
		}
	}
	if frame.End {
		answers.Summary = append(answers.Summary, summary(c.pitch, c.notes)...)
	}
	return nil
}

func (*galleryListener) Change(change sdk.Change, answers *sdk.Answers) error {
	switch {
	case change.Value == "bad":
		return errors.New("that will not do")
	case change.Option == "sign":
		answers.Add(sdk.Prediction{Output: "motto", Time: change.Time, Label: "sign: " + change.Value})
	default:
		count, _ := strconv.Atoi(change.Value)
		answers.SetHint("grip", &sdk.Hint{Show: sdk.Fretboard, Tuning: gallerySpec.Output("grip").Hint.Tuning[:count]})
	}
	return nil
}

func summary(pitch, notes int) []sdk.Prediction {
	all := slices.DeleteFunc(galleryAnswers(pitch, notes), func(p sdk.Prediction) bool {
		return p.Output == "guess" || p.Output == "step"
	})
	return append(all, sdk.Prediction{Output: "total", Value: float64(notes)})
}

// galleryAnswers answers for a pitch. In each class of three, label pitch%3 has 70%, the next 20% and the last 10%.
func galleryAnswers(pitch, notes int) []sdk.Prediction {
	probabilities := make([]float32, 3)
	probabilities[pitch%3], probabilities[(pitch+1)%3], probabilities[(pitch+2)%3] = 0.7, 0.2, 0.1
	class, name := float64(pitch%12), "key "+strconv.Itoa(pitch)
	return []sdk.Prediction{
		{Output: "banner", Label: name, Display: "#" + strconv.Itoa(pitch), Labels: []string{name, "other"},
			Probabilities: []float32{0.9, 0.1}, Pitches: []int{pitch}},
		{Output: "grip", Label: "x 3 2 0 1 0", Frets: []int{-1, 3, 2, 0, 1, 0}},
		{Output: "guess", Probabilities: probabilities},
		{Output: "weight", Value: class, Pitches: []int{pitch}},
		{Output: "season", Probabilities: probabilities, Evidence: []sdk.Evidence{
			{Text: "long days", Weight: 0.8}, {Text: Markup + Escape, Weight: -0.3},
		}},
		{Output: "step", Value: float64((notes+2)%3 + 1), Display: strconv.Itoa((notes+2)%3+1) + " of 3"},
		{Output: "height", Value: float64(pitch)},
		{Output: "city", Probabilities: probabilities, Remark: "only a guess <br>" + Escape},
		{Output: "across", Value: class/6 - 1},
		{Output: "up", Value: float64(notes%5)/4 - 0.5},
		{Output: "weather", Probabilities: probabilities},
		{Output: "spot", X: class, Y: float64(notes % 12)},
		{Output: "dot", X: float64(notes % 12), Y: class},
		{Output: "colour", Probabilities: probabilities},
		{Output: "level", Value: float64(pitch)},
		{Output: "motto", Label: Markup + Escape},
		{Output: "shy", Abstain: "too <em>shy</em>"},
		{Output: "novel", Value: float64(notes)},
		{Output: "footnote", Value: 42},
	}
}
