package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/sdk"
)

// What a plugin may say before it counts as a flood.
const (
	itemsPerFrame  = 1000
	itemsPerRow    = 100
	itemsPerSecond = 1000
	maxTextBytes   = 4096
	maxListLength  = 256 // of evidence, pitches or frets
)

// Report is what plugins have said, checked against their own descriptions.
type Report struct {
	Timeline []Prediction
	Summary  []Prediction
	Records  []Record
	Warnings []string
	Chart    *ChartSource // if it was asked for, and a plugin offers one
	// Live, the options that have changed and the hints that followed, by output.
	Options sdk.Options
	Hints   map[string]*sdk.Hint
}

// Record is the answer for one item of a table.
type Record struct {
	Plugin   string
	ID       string
	Summary  []Prediction
	Warnings []string
	Err      error
}

// add takes over what another report holds.
func (r *Report) add(other *Report) {
	if r.Timeline == nil {
		r.Timeline = other.Timeline // it can be long
	} else {
		r.Timeline = append(r.Timeline, other.Timeline...)
	}
	r.Summary = append(r.Summary, other.Summary...)
	r.Records = append(r.Records, other.Records...)
	r.Warnings = append(r.Warnings, other.Warnings...)
}

// session is a stream to a plugin that lets only valid answers through.
type session struct {
	sdk.Session
	plugin    *Plugin
	stream    Stream
	time      float64
	allowance float64 // how many more items the plugin may send
}

func (p *Plugin) open(s sdk.Session) (*session, error) {
	stream, err := p.Runner.Open(s)
	if err != nil {
		return nil, p.failure(err)
	}
	return &session{Session: s, plugin: p, stream: stream}, nil
}

// exchange sends a frame and adds the answers to a report.
func (s *session) exchange(ctx context.Context, frame *sdk.Frame, report *Report) error {
	answers, err := s.stream.Exchange(ctx, frame)
	if err == nil {
		err = s.charge(frame, answers)
	}
	if err == nil {
		err = cmp.Or(s.accept(answers, report), s.acceptChanges(frame, answers, report))
	}
	if err != nil {
		return s.plugin.failure(err)
	}
	return nil
}

// charge weighs the answers against what was heard. In a file, a plugin that looks ahead may save up.
func (s *session) charge(frame *sdk.Frame, answers *sdk.Answers) error {
	rows := len(frame.Rows)
	for _, series := range frame.Features {
		rows += series.Len()
	}
	if s.Live {
		s.allowance = 0
	}
	s.allowance += itemsPerFrame + itemsPerRow*float64(rows) + itemsPerSecond*(frame.Time-s.time)
	s.time = frame.Time
	items := len(answers.Timeline) + len(answers.Summary) + len(answers.Records) + len(answers.Warnings)
	s.allowance -= float64(items)
	if s.allowance < 0 {
		return fmt.Errorf("it sent a flood: %d answers to %d rows of input", items, rows)
	}
	return nil
}

func (s *session) accept(answers *sdk.Answers, report *Report) (err error) {
	if s.Timeline {
		if report.Timeline, err = s.appendChecked(report.Timeline, answers.Timeline, false); err != nil {
			return err
		}
	}
	if report.Summary, err = s.appendChecked(report.Summary, answers.Summary, true); err != nil {
		return err
	}
	for _, r := range answers.Records {
		record := Record{Plugin: s.plugin.Name, ID: r.ID, Warnings: r.Warnings}
		if r.Error != "" {
			record.Err = errors.New(r.Error)
		}
		if record.Summary, err = s.appendChecked(nil, r.Summary, true); err != nil {
			return err
		}
		report.Records = append(report.Records, record)
	}
	for _, warning := range answers.Warnings {
		report.Warnings = append(report.Warnings, fmt.Sprintf("plugin %s: %.*s", s.plugin.Name, maxTextBytes, warning))
	}
	return nil
}

func (s *session) appendChecked(checked []Prediction, given []sdk.Prediction, summary bool) ([]Prediction, error) {
	if len(checked)+len(given) > cap(checked) {
		checked = slices.Grow(checked, max(len(given), len(checked))) // at least double
	}
	for i := range given {
		p := Prediction{
			Prediction: given[i], Plugin: s.plugin.Name, Of: s.plugin.Spec.Output(given[i].Output), Summary: summary,
		}
		if p.Of == nil {
			return nil, fmt.Errorf("it answered for the output %.40q, which it does not declare", p.Output)
		}
		if err := p.complete(); err != nil {
			return nil, fmt.Errorf("output %s: %w", p.Output, err)
		}
		checked = append(checked, p)
	}
	return checked, nil
}

// complete checks a prediction, and fills in its label and display where the plugin left them out.
func (p *Prediction) complete() error {
	sum, text := p.Time+p.End+p.Value+p.X+p.Y, len(p.Label)+len(p.Display)+len(p.Remark)+len(p.Abstain)
	for _, e := range p.Evidence {
		sum, text = sum+e.Weight, max(text, len(e.Text))
	}
	for _, value := range p.Vector {
		sum += float64(value)
	}
	if p.Abstain != "" || p.Of.Kind != sdk.Vector {
		p.Vector = nil
	}
	switch {
	case math.IsNaN(sum) || math.IsInf(sum, 0):
		return errors.New("a time, value or weight is not a finite number")
	case text > maxTextBytes || max(len(p.Evidence), len(p.Pitches), len(p.Frets)) > maxListLength:
		return fmt.Errorf("a text is over %d bytes or a list over %d items", maxTextBytes, maxListLength)
	case p.Summary && p.Of.Scope == sdk.TimelineOnly, !p.Summary && p.Of.Scope == sdk.SummaryOnly:
		return fmt.Errorf("its scope allows it only in the %s", p.Of.Scope)
	case slices.ContainsFunc(p.Pitches, func(pitch int) bool { return pitch < 0 || pitch > 127 }):
		return errors.New("a pitch is outside 0 to 127")
	case slices.ContainsFunc(p.Frets, isBadFret):
		return errors.New("a fret is outside -1 to 127")
	case p.Abstain != "":
		p.Label, p.Display, p.Probabilities, p.Labels = "", "", nil, nil
	case p.Of.Kind == sdk.Vector && len(p.Vector) != p.Of.Size:
		return fmt.Errorf("the vector has %d values, not %d", len(p.Vector), p.Of.Size)
	case p.Of.Kind == sdk.Class:
		return p.completeClass()
	default:
		p.Probabilities, p.Labels = nil, nil
	}
	return nil
}

func isBadFret(fret int) bool { return fret < -1 || fret > 127 }

func (p *Prediction) completeClass() error {
	declared := len(p.Of.Labels) > 0
	if declared {
		p.Labels, p.Names = p.Of.Labels, p.Of.Names
	}
	if len(p.Names) > 0 && len(p.Names) != len(p.Labels) {
		return fmt.Errorf("there are %d names for %d labels", len(p.Names), len(p.Labels))
	}
	if len(p.Probabilities) > 0 {
		best, err := checkProbabilities(p.Probabilities, len(p.Labels))
		if err != nil {
			return err
		}
		p.Label = cmp.Or(p.Label, p.Labels[best])
	}
	index := slices.Index(p.Labels, p.Label)
	switch {
	case p.Label == "":
		return errors.New("a class needs a label, probabilities or a reason to abstain")
	case declared && index < 0:
		return fmt.Errorf("%.40q is not one of its labels", p.Label)
	case index >= 0 && len(p.Names) > 0:
		p.Display = cmp.Or(p.Display, p.Names[index])
	}
	return nil
}

func checkProbabilities(probabilities []float32, labels int) (best int, err error) {
	if len(probabilities) != labels {
		return 0, fmt.Errorf("there are %d probabilities for %d labels", len(probabilities), labels)
	}
	var sum float32
	for i, p := range probabilities {
		if !(p >= 0 && p <= 1.0001) {
			return 0, fmt.Errorf("the probability %v is not between 0 and 1", p)
		}
		sum += p
		if p > probabilities[best] {
			best = i
		}
	}
	if sum < 0.99 || sum > 1.01 {
		return 0, fmt.Errorf("the probabilities sum to %.3g, not 1", sum)
	}
	return best, nil
}
