package compose

import (
	"math/rand/v2"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/melody"
)

const (
	phraseBars  = 4
	leastDrafts = 6
	mostDrafts  = 400
	// enoughWeight is the total weight of drafts at which drafting stops.
	enoughWeight = 0.1
	// stepSeconds is the tempo at which the model hears a new tune.
	stepSeconds = 0.125
)

// A Composer writes one tune at a time.
type Composer struct {
	follower   *melody.Follower
	plan       *Plan
	rng        *rand.Rand
	theme      map[int]Note // by step, the notes that the phrase should restate
	from, best melody.Place // the follower's, before the phrase and after its chosen draft
}

// New returns a composer that uses the model.
func New(model *melody.Model) *Composer { return &Composer{follower: model.NewFollower()} }

// A draft is a phrase, with what the model expects after it.
type draft struct {
	notes    []Note
	forecast melody.Forecast
	begun    bool    // there has been a note, so there is a forecast
	weight   float64 // how readily the model made its cadence, and how shapely it is; 0 if it failed
}

// Compose returns the new notes. The same plan and seed give the same tune.
func (c *Composer) Compose(plan *Plan, seed uint64) ([]Note, error) {
	if err := plan.Check(); err != nil {
		return nil, err
	}
	c.plan, c.rng = plan, rand.New(rand.NewPCG(seed, 0))
	c.follower.Reset()
	var last draft
	step := 0
	if plan.Opening != nil {
		c.follower.Hear(plan.Opening.Notes, last.keep)
		step = -plan.Opening.Pickup
	}
	var tune []Note
	for bars := 0; bars < plan.Bars; {
		if bars += phraseBars; bars+2 > plan.Bars { // a single bar left over joins the last phrase
			bars = plan.Bars
		}
		end := bars * plan.Metre.Steps()
		c.theme = plan.themeAt(step, tune)
		if last = c.phrase(last, step, end); last.weight == 0 {
			return nil, errNoWay
		}
		tune, step = append(tune, last.notes...), end
	}
	return tune, nil
}

func (d *draft) keep(f *melody.Forecast) { d.forecast, d.begun = *f, true }

// phrase drafts the steps from start to end, and draws one draft by its weight.
func (c *Composer) phrase(before draft, start, end int) (chosen draft) {
	c.follower.Save(&c.from)
	total := 0.0
	for i := 0; i < leastDrafts || i < mostDrafts && total < enoughWeight; i++ {
		c.follower.Restore(&c.from)
		setbacks := i / leastDrafts
		d := c.draft(before, start, end, float32(1+setbacks*setbacks*setbacks))
		if total += d.weight; c.rng.Float64()*total < d.weight {
			chosen = d
			c.follower.Save(&c.best)
		}
	}
	if total > 0 {
		c.follower.Restore(&c.best)
	}
	return chosen
}

// draft writes up to the last bar of a phrase, and a cadence there. The more urgent
// it is, the harder the tune's last bar but one is steered towards the final.
func (c *Composer) draft(d draft, step, end int, urgency float32) draft {
	p := c.plan
	d.notes = nil
	held := c.cadenceStep(end)
	for step < end {
		weights := p.pitchWeights(&d, step)
		if old, restated := c.theme[step]; restated {
			weights[old.Pitch] *= themeWeight
		}
		if step >= 0 && step/p.Metre.Steps() == p.Bars-2 {
			p.leadHome(&weights, urgency)
		}
		if step == held {
			d.weight = p.closeOn(&weights, &d, step)
		}
		p.XMax.apply(&weights, &d)
		pitch := draw(weights[:], c.rng)
		if pitch < 0 {
			return draft{}
		}
		note := Note{Start: step, Length: end - step, Pitch: music.Pitch(pitch)}
		c.follower.Hear([]melody.Note{{Time: p.seconds(step), Pitch: note.Pitch}}, d.keep)
		if step < held {
			note.Length = c.length(&d.forecast, step, held)
		}
		d.notes, step = append(d.notes, note), step+note.Length
	}
	d.weight *= p.shapeliness(d.notes)
	return d
}

// cadenceStep chooses where the long note that ends a phrase begins.
func (c *Composer) cadenceStep(end int) int {
	bar, beat := c.plan.Metre.Steps(), c.plan.Metre.beat()
	if end == c.plan.Bars*bar {
		return end - bar
	}
	step := end - bar/beat/2*beat
	if step == end || c.rng.IntN(3) == 0 {
		step = end - bar
	}
	for { // a held note may not span a change of chord
		_, change := c.plan.ChordAt(step)
		if change >= end {
			return step
		}
		step = change
	}
}

// length draws the length of a note, which ends by the limit, the bar line and the next chord.
func (c *Composer) length(f *melody.Forecast, step, limit int) int {
	_, change := c.plan.ChordAt(step)
	var chances [longestBar + 1]float32
	f.Steps(chances[:], c.plan.stepSeconds())
	weights := chances[:min(limit, change)-step]
	for i := range weights {
		weights[i] = (weights[i] + 1e-4) * c.plan.Metre.weigh(step, i+1)
		if c.theme[step].Length == i+1 {
			weights[i] *= themeWeight
		}
	}
	return 1 + draw(weights, c.rng)
}

func (p *Plan) stepSeconds() float64 {
	if p.Opening == nil {
		return stepSeconds
	}
	return p.Opening.StepSeconds
}

func (p *Plan) seconds(step int) float64 {
	if p.Opening == nil {
		return float64(step) * stepSeconds
	}
	return p.Opening.BarLine + float64(step)*p.Opening.StepSeconds
}

// draw picks an index in proportion to its weight, or -1 if none has any.
func draw(weights []float32, rng *rand.Rand) int {
	chosen, total := -1, 0.0
	for i, weight := range weights {
		if weight == 0 {
			continue
		}
		if total += float64(weight); rng.Float64()*total < float64(weight) {
			chosen = i
		}
	}
	return chosen
}
