package train

import (
	"testing"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/internal/testenv"
	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/monitor"
)

// discard is a sink that ignores its predictions.
type discard struct{}

func (discard) Chord(chord.Span)                     {}
func (discard) Key(float64, *chord.KeyProbabilities) {}

func benchmark(b *testing.B, live bool) {
	set, err := dataset.Open(testenv.Data(b, "chord"))
	if err != nil {
		b.Fatal(err)
	}
	pieces, err := readPieces(b.Context(), &monitor.Silent{}, set, dataset.Valid)
	if err != nil {
		b.Fatal(err)
	}
	var all []chord.Rows
	for _, p := range pieces {
		all = append(all, p.rows(!live))
	}
	model, notes := must(chord.Load("")), 0
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		changes := all[i*37%len(all)]
		model.NewSession(features.MIDI, live, discard{}).Push(changes, changes[0].Times[changes[0].Len()-1], true)
		notes += changes[0].Len() / 3
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(notes), "ns/note")
}

func BenchmarkFile(b *testing.B) { benchmark(b, false) }
func BenchmarkLive(b *testing.B) { benchmark(b, true) }
