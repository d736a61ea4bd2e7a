package rhythmplugin

import (
	"fmt"
	"math"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/rhythm"
)

// A formatter is the rhythm.Sink that makes predictions.
type formatter struct{ answers *sdk.Answers }

func (f *formatter) Beat(time float64, position, beats int) {
	f.answers.Add(sdk.Prediction{
		Output: rhythm.BeatOutput, Time: time, Value: float64(position),
		Display: fmt.Sprintf("%d of %d", position, beats),
	})
}

func (f *formatter) Tempo(time, bpm float64) { f.answers.Add(tempoOutput(time, bpm)) }

func (f *formatter) Metre(time float64, metres rhythm.Metres) {
	f.answers.Add(metreOutput(time, metres))
}

func (f *formatter) Abstain(time float64, reason string) {
	for _, output := range []string{rhythm.TempoOutput, rhythm.MetreOutput, rhythm.BeatOutput} {
		f.answers.Add(sdk.Prediction{Output: output, Time: time, Abstain: reason})
	}
}

func (f *formatter) summarise(summary rhythm.Summary) {
	if summary.Abstain != "" {
		f.answers.Summarise(sdk.Prediction{Output: rhythm.TempoOutput, Abstain: summary.Abstain})
		f.answers.Summarise(sdk.Prediction{Output: rhythm.MetreOutput, Abstain: summary.Abstain})
		return
	}
	metre := metreOutput(0, summary.Metre)
	metre.Remark = summary.Remark
	f.answers.Summarise(tempoOutput(0, summary.BPM))
	f.answers.Summarise(metre)
}

func tempoOutput(time, bpm float64) sdk.Prediction {
	return sdk.Prediction{Output: rhythm.TempoOutput, Time: time, Value: math.Round(10*bpm) / 10}
}

func metreOutput(time float64, metres rhythm.Metres) sdk.Prediction {
	if len(metres) == 0 {
		return sdk.Prediction{Output: rhythm.MetreOutput, Time: time, Abstain: "the bar is not clear"}
	}
	p := sdk.Prediction{Output: rhythm.MetreOutput, Time: time, Label: signature(metres.Likeliest())}
	for _, m := range metres {
		p.Labels = append(p.Labels, signature(m.Metre))
		p.Probabilities = append(p.Probabilities, float32(m.Probability))
	}
	return p
}

func signature(m music.Metre) string { return fmt.Sprintf("%d/%d", m.Beats, m.Unit) }
