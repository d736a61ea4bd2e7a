package report

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/internal/inputs"
)

func fakeRun(t *testing.T, timeline bool) Run {
	t.Helper()
	plugin, err := engine.InProcess(fake.Plugin, nil)
	if err != nil {
		t.Fatal(err)
	}
	return Run{Engine: engine.New(plugin), Timeline: timeline, FirstNotes: 2}
}

// finish returns the output of a run that resumes from some earlier output.
func finish(t *testing.T, run Run, format Resumable, items []inputs.Item, earlier []byte) []byte {
	t.Helper()
	progress, err := format.Resume(bytes.NewReader(earlier))
	if err != nil {
		t.Fatalf("%v, after %q", err, earlier)
	}
	text := bytes.Clone(earlier[:progress.Keep])
	if len(text) == 0 {
		text = format.Header()
	}
	for _, item := range items {
		if !progress.Take(item.Name) {
			for _, result := range run.Classify(t.Context(), item) {
				text = format.Append(text, &result)
			}
		}
	}
	return text
}

func TestResumeFromEveryByte(t *testing.T) {
	tune, err := os.ReadFile("../../../examples/tunes/ode-to-joy.mid")
	if err != nil {
		t.Fatal(err)
	}
	items := []inputs.Item{
		inputs.Bytes("=a,\"b\"\n\xff.mid", tune), inputs.Bytes("twice.mid", tune), inputs.Bytes("twice.mid", tune),
		inputs.Bytes("rows.csv", []byte("a,1\nb,2\nc,3\n")), inputs.Bytes("bad.mid", nil), inputs.Bytes("last.mid", tune),
	}
	for _, run := range []Run{fakeRun(t, false), fakeRun(t, true)} {
		for _, format := range []Resumable{run.CSV(), run.JSONLines()} {
			whole := finish(t, run, format, items, nil)
			for cut := range len(whole) + 1 {
				if got := finish(t, run, format, items, whole[:cut]); !bytes.Equal(got, whole) {
					t.Fatalf("cut at %d:\n%s\nwant:\n%s", cut, got, whole)
				}
			}
		}
	}
}

func TestResumeWithOtherInputsKeepsEveryResult(t *testing.T) {
	run := fakeRun(t, false)
	items := []inputs.Item{inputs.Bytes("a.mid", nil), inputs.Bytes("b.mid", nil), inputs.Bytes("c.mid", nil)}
	for _, format := range []Resumable{run.CSV(), run.JSONLines()} {
		got := finish(t, run, format, items[2:], finish(t, run, format, items[:2], nil))
		if want := finish(t, run, format, items, nil); !bytes.Equal(got, want) {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func TestResumeRefusesOtherFiles(t *testing.T) {
	run, other := fakeRun(t, false), fakeRun(t, false)
	other.FirstNotes = 3
	items := []inputs.Item{inputs.Bytes("a.mid", nil), inputs.Bytes("b.mid", nil)}
	for format, others := range map[Resumable]Resumable{run.CSV(): other.CSV(), run.JSONLines(): other.JSONLines()} {
		if _, err := format.Resume(strings.NewReader("my thesis")); !errors.Is(err, errForeign) {
			t.Errorf("a stranger's file: %v", err)
		}
		if _, err := format.Resume(bytes.NewReader(finish(t, other, others, items, nil))); !errors.Is(err, errOtherRun) {
			t.Errorf("another run's file: %v", err)
		}
	}
}
