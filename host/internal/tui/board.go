package tui

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/internal/live"
	"github.com/tutti-midi/tutti/host/internal/report"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
)

// remembered is how many of an output's answers a trail or a history can show.
const remembered = 160

// board is all that the dashboard knows of the music and the plugins.
type board struct {
	panels        []*panel
	keys          keys
	sung          live.Sung
	time, resetAt float64
}

// keys are the pitches that are down, and those that sound, which pedals add to.
type keys struct{ held, sounding music.PitchSet }

// panel is what one plugin has said.
type panel struct {
	plugin   *engine.Plugin
	accent   colour
	readings []*reading
	options  sdk.Options

	err      error // nil while it answers
	restarts int
	answered float64         // the time up to which it has answered
	latency  time.Duration   // the median of the last second
	recent   []time.Duration // since then
}

// reading is what one output has said.
type reading struct {
	*sdk.Output
	past []*engine.Prediction // oldest first
	// Once an output has explained itself, it keeps the rows for that, so that the layout holds still.
	evidence int
	remarks  bool
	widest   int // of its texts, likewise
}

func newBoard(plugins []*engine.Plugin) *board {
	b := &board{resetAt: -1}
	for i, plugin := range plugins {
		p := &panel{plugin: plugin, accent: accents[i%len(accents)], options: sdk.Options{}}
		maps.Copy(p.options, plugin.Options)
		for j := range plugin.Spec.Outputs {
			if output := &plugin.Spec.Outputs[j]; output.Scope != sdk.SummaryOnly {
				p.readings = append(p.readings, &reading{Output: output})
			}
		}
		b.panels = append(b.panels, p)
	}
	return b
}

// apply takes in an update, and reports whether it changes the picture.
func (b *board) apply(u *engine.Update) (changed bool) {
	i := slices.IndexFunc(b.panels, func(p *panel) bool { return p.plugin == u.Plugin })
	if i < 0 {
		return false
	}
	p := b.panels[i]
	changed = u.Err != nil || p.err != nil || len(u.Timeline)+len(u.Options)+len(u.Hints) > 0
	maps.Copy(p.options, u.Options)
	for id, hint := range u.Hints {
		if r := p.reading(id); r != nil {
			r.Output, r.past = new(*r.Output), r.past[:0:0] // the past was drawn by the old hint
			r.Hint = hint
		}
	}
	p.err = u.Err
	if u.Recovered {
		p.restarts++
	} else if u.Err == nil {
		p.recent = append(p.recent, u.Latency)
	}
	p.answered, b.time = max(p.answered, u.Time), max(b.time, u.Time)
	if u.Time <= b.resetAt { // it was under way at the reset
		return changed
	}
	for _, prediction := range u.Timeline {
		if r := p.reading(prediction.Output); r != nil {
			r.add(&prediction)
		}
	}
	return changed
}

func (r *reading) add(p *engine.Prediction) {
	r.past = append(r.past[max(len(r.past)+1-remembered, 0):], p)
	r.evidence, r.remarks = max(r.evidence, len(p.Evidence)), r.remarks || p.Remark != ""
	if r.Kind == sdk.Text {
		r.widest = max(r.widest, widthOf(report.Answer(p)))
	}
}

// last returns the answer that holds, or nil if there is none or the plugin abstains.
func (r *reading) last() *engine.Prediction {
	if len(r.past) == 0 || r.past[len(r.past)-1].Abstain != "" {
		return nil
	}
	return r.past[len(r.past)-1]
}

// abstention says why there is no answer.
func (r *reading) abstention() string {
	if len(r.past) == 0 {
		return "–"
	}
	return "– " + r.past[len(r.past)-1].Abstain
}

func (r *reading) shows(show sdk.Show) bool { return r.Hint != nil && r.Hint.Show == show }

func (p *panel) reading(id string) *reading {
	if i := slices.IndexFunc(p.readings, func(r *reading) bool { return r.ID == id }); i >= 0 {
		return p.readings[i]
	}
	return nil
}

// label returns an output's present answer, if it has one.
func (p *panel) label(id string) string {
	if r := p.reading(id); r != nil && r.last() != nil {
		return r.last().Label
	}
	return ""
}

// lingering returns a reading as it stood with the headline's last answer, if both have since fallen silent.
// Only the headline, a fretboard and a text linger.
func (p *panel) lingering(r *reading) *reading {
	i := slices.IndexFunc(p.readings, func(r *reading) bool { return r.shows(sdk.Headline) })
	lingers := r.shows(sdk.Headline) || r.shows(sdk.Fretboard) || r.Kind == sdk.Text
	if i < 0 || !lingers || r.last() != nil {
		return nil
	}
	pause := math.Inf(1) // when it began
	for _, answer := range slices.Backward(p.readings[i].past) {
		if answer.Abstain == "" {
			break
		}
		pause = answer.Time
	}
	earlier := *r
	for len(earlier.past) > 0 && earlier.past[len(earlier.past)-1].Time >= pause {
		earlier.past = earlier.past[:len(earlier.past)-1]
	}
	if earlier.last() == nil {
		return nil
	}
	return &earlier
}

func (b *board) reset(time float64) {
	b.resetAt = time
	for _, p := range b.panels {
		for _, r := range p.readings {
			r.past = nil
		}
	}
}

// settle brings the latencies up to date. A plugin that has fallen silent is as late as it is behind the others.
func (b *board) settle() {
	const longestGap = 1.5 // seconds; a plugin gets a frame in each
	for _, p := range b.panels {
		slices.Sort(p.recent)
		if len(p.recent) > 0 {
			p.latency, p.recent = p.recent[len(p.recent)/2], p.recent[:0]
		} else if behind := b.time - p.answered; behind > longestGap {
			p.latency = time.Duration(behind * float64(time.Second))
		}
	}
}

// snapshot returns a copy that later updates leave alone. A past is only ever appended to, so it can be shared.
func (b *board) snapshot() *board {
	still := &board{keys: b.keys, sung: b.sung}
	for _, p := range b.panels {
		copied := *p
		copied.readings = nil
		for _, r := range p.readings {
			copied.readings = append(copied.readings, new(*r))
		}
		still.panels = append(still.panels, &copied)
	}
	return still
}
