//go:build unix

package plugins_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/internal/testenv"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	listing      = regexp.MustCompile("(?s)`(tutti-[^`]+)`:\n\n```(?:go|python)\n(.*?)```")
)

// TestTutorial runs each command of docs/plugins.md. The lines below a command
// must be in its output, apart from spacing, and … stands for any text.
func TestTutorial(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "plugins.md"))
	if err != nil {
		t.Fatal(err)
	}
	u := newUser(t).withPython()
	for i := 1; i <= 5; i++ {
		u.write(fmt.Sprintf("music/march/%d.mid", i), dance(t, 2, i))
		u.write(fmt.Sprintf("music/waltz/%d.mid", i), dance(t, 3, i))
	}
	blocks, listings := consoleBlock.FindAllSubmatch(page, -1), listing.FindAllSubmatch(page, -1)
	if len(blocks) == 0 || len(listings) == 0 {
		t.Fatal("the page has no commands or no listings")
	}
	for _, block := range blocks {
		for _, step := range strings.Split("\n"+string(block[1]), "\n$ ")[1:] {
			line, shown, _ := strings.Cut(step, "\n")
			u.follow(line, shown)
		}
	}
	for _, l := range listings {
		if written := u.must("cat " + string(l[1])); !strings.HasPrefix(written, string(l[2])) {
			t.Errorf("the page's listing differs from %s:\n%s", l[1], written)
		}
	}
	// The SDK is whole. From outside its module, a wildcard would have Go fetch the whole module graph.
	u.must("go -C tutti-height/tutti build ./...")
}

func (u *user) follow(line, shown string) {
	output, err := u.command(line).CombinedOutput()
	if (err != nil) != strings.Contains(shown, "tutti: error") {
		u.t.Fatalf("%s: %v\n%s", line, err, output)
	}
	for want := range strings.Lines(shown) {
		pattern := strings.ReplaceAll(strings.Join(strings.Fields(regexp.QuoteMeta(want)), " +"), "…", ".*")
		if !regexp.MustCompile(pattern).Match(output) {
			u.t.Errorf("%s: the page shows %q, but it printed:\n%s", line, want, output)
		}
	}
}

// dance composes a bass note and chords in each bar, under a tune that leaps in a march and steps in a waltz.
func dance(t *testing.T, beats, seed int) []byte {
	random := rand.New(rand.NewPCG(uint64(beats), uint64(seed)))
	var notes []music.Note
	for beat := range 36 {
		pitches := []int{55, 60, 64}
		if beat%beats == 0 {
			pitches = []int{36 + 7*random.IntN(2)}
		}
		for _, pitch := range append(pitches, 72+random.IntN(3)*map[int]int{2: 6, 3: 2}[beats]) {
			notes = append(notes, music.Note{
				Start: float64(beat) / 2, End: float64(beat)/2 + 0.4, Pitch: music.Pitch(pitch + seed), Velocity: 80,
			})
		}
	}
	var file bytes.Buffer
	if err := midifile.Write(&file, music.Events(notes, nil), nil); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}
