// Package style classifies MIDI notes: by genre, period, composer and Baroque school, or by any labels that it is
// trained on.
//
// A tokenizer describes each onset. An ensemble of two classifiers reads the tokens: a network over windows of a few
// bars, and a linear model of the token histogram. The bundled model holds a second such ensemble for the genre, and a
// [Stack] over both decides whether the music has a period. Start with [Load] and [Model.NewSession].
package style

import (
	"cmp"
	_ "embed" // the bundled weights
	"errors"
	"fmt"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/rhythm"
	"github.com/tutti-midi/tutti/models/style/internal/network"
	"github.com/tutti-midi/tutti/models/style/internal/tokenizer"
)

//go:embed style.weights
var bundled []byte

const weightsKind = "style"

// The heads of the bundled model.
const (
	Period   = "period"
	Composer = "composer"
	School   = "school"
)

// Periods are the bundled model's main labels, in the order of history.
var Periods = []string{"baroque", "classical", "romantic", "modern"}

// ErrTokenizer means that weights were trained on other tokens than this version makes.
var ErrTokenizer = errors.New("the model needs another tokenizer")

// A Head is one classification task.
type Head struct {
	ID     string   `json:"id"`
	Labels []string `json:"labels"`
	// Unweighted means that training used no class weights, so common labels stay likelier.
	Unweighted bool `json:"natural,omitempty"`
	// OnlyFor, if set, makes the head abstain unless the main head predicts this label.
	OnlyFor  string   `json:"only_for,omitempty"`
	Ensemble Ensemble `json:"blend"`
	// Bias, if set, is added to the ensemble's logits.
	Bias []float32 `json:"bias,omitempty"`
	// OpeningBias, if set, is added too, times [Logits.Opening].
	OpeningBias []float32 `json:"opening_bias,omitempty"`
	// Within, if set, gives the main label that each label belongs to. Only those of the predicted one are chosen.
	Within []string `json:"within,omitempty"`
	// Ceilings, if set, give the most probability that each label is shown with.
	Ceilings []float32 `json:"ceilings,omitempty"`
	// Threshold, if set, is the least confidence at which the head answers. For the rejection head it is the least
	// probability of known music.
	Threshold *Threshold `json:"threshold,omitempty"`
}

func (h Head) lopsided() bool {
	wrong := func(length int) bool { return length > 0 && length != len(h.Labels) }
	return slices.ContainsFunc([]int{len(h.Bias), len(h.OpeningBias), len(h.Within), len(h.Ceilings)}, wrong)
}

// Config is all of a model but its parameters.
type Config struct {
	Tokenizer   string `json:"ear"`
	Expression  bool   `json:"expression,omitempty"`
	Bars        bool   `json:"bars,omitempty"`        // it hears the metre and the notes' places in the bar
	Arrangement bool   `json:"arrangement,omitempty"` // it hears the tune and the bass line apart from the rest
	Width       int    `json:"width"`                 // of a token's embedding
	// Heads start with the main one. If there is a rejection head, it comes last.
	Heads []Head `json:"questions"`
	// RhythmWeights is the weights file of the rhythm model that found the bars in training, if the model hears bars.
	RhythmWeights []byte `json:"rhythm,omitempty"`
	// Genre, if set, is that of a genre model. The heads then answer only for classical music and hymns.
	Genre *Config `json:"genre,omitempty"`
	Stack *Stack  `json:"stack,omitempty"` // goes with a genre model
}

// Features returns those that the model hears. The events and the tempo map are for a [BeatTracker].
func (c *Config) Features() []features.ID {
	switch {
	case c.Genre != nil:
		return []features.ID{features.Notes, features.Drums}
	case c.Bars:
		return []features.ID{features.Notes, features.Events, features.TempoMap}
	}
	return []features.ID{features.Notes}
}

// Vocabulary returns the number of tokens that the model has weights for.
func (c *Config) Vocabulary() int { return tokenizer.Vocabulary(c.Bars, c.Arrangement) }

// OutputHeads returns the heads whose predictions users see: the genre, if there is one, and the model's own.
func (c *Config) OutputHeads() []Head {
	if c.Genre != nil {
		return slices.Concat(c.Genre.ownHeads(), c.ownHeads())
	}
	return c.ownHeads()
}

// ownHeads returns all but the rejection head.
func (c *Config) ownHeads() []Head {
	if last := len(c.Heads) - 1; c.Heads[last].ID == RejectionHead {
		return c.Heads[:last]
	}
	return c.Heads
}

// Columns returns where a head's logits lie among those of all heads.
func (c *Config) Columns(head int) (first, end int) {
	for _, h := range c.Heads[:head] {
		first += len(h.Labels)
	}
	return first, first + len(c.Heads[head].Labels)
}

// LogitCount returns the number of labels of all heads together.
func (c *Config) LogitCount() int {
	_, end := c.Columns(len(c.Heads) - 1)
	return end
}

// Model is a trained classifier. It is safe for concurrent use.
type Model struct {
	Config
	Version string        // names the weights that were loaded
	Rhythm  *rhythm.Model // for a [BeatTracker], if the model hears bars

	params *nn.Params
	traits []weightedTrait
	genre  *Model
}

// Load reads a model from a file, or the bundled one if the path is empty.
func Load(path string) (*Model, error) {
	var config Config
	weights, err := nn.Load(path, bundled, weightsKind, &config)
	if err != nil {
		return nil, err
	}
	m, err := New(config, weights.Params)
	if err == nil && m.Genre != nil && (m.Stack == nil || !m.Stack.suits(&m.Config)) {
		err = errors.New("the model's calibration does not fit its genre model")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(path, "the built-in model"), err)
	}
	m.Version = weights.Version
	return m, nil
}

// New makes a model from trained parameters, which must suit the config.
func New(c Config, params *nn.Params) (*Model, error) {
	if c.Tokenizer != tokenizer.Version {
		return nil, fmt.Errorf("%w: %q, and this tutti has %q", ErrTokenizer, c.Tokenizer, tokenizer.Version)
	}
	trivial := func(h Head) bool { return len(h.Labels) < 2 }
	if len(c.Heads) == 0 || len(c.ownHeads()) == 0 || slices.ContainsFunc(c.Heads, trivial) {
		return nil, errors.New("the model has too few labels")
	}
	if slices.ContainsFunc(c.Heads, Head.lopsided) {
		return nil, errors.New("the model's calibration does not fit its labels")
	}
	shared := params.Share()
	_, histogram := c.networks(shared)
	if err := shared.Err(); err != nil {
		return nil, err
	}
	m := &Model{Config: c, params: params, traits: c.weightTraits(histogram)}
	var err error
	if c.Genre != nil {
		if !c.Arrangement || c.Bars {
			return nil, errors.New("the model hears other tokens than its genre model")
		}
		if m.genre, err = loadGenre(*c.Genre, params); err != nil {
			return nil, fmt.Errorf("cannot read its genre model: %w", err)
		}
	}
	if c.Bars {
		if m.Rhythm, err = rhythm.Decode(c.RhythmWeights); err != nil {
			return nil, fmt.Errorf("cannot read its rhythm model: %w", err)
		}
	}
	return m, nil
}

func (c *Config) networks(p *nn.Params) (*network.Window, *network.Histogram) {
	tokens, logits := c.Vocabulary(), c.LogitCount()
	return network.NewWindow(p, tokens, c.Width, logits), network.NewHistogram(p, tokens, logits)
}

// Encode returns the model's weights file.
func (m *Model) Encode() ([]byte, error) {
	header := nn.Header{Kind: weightsKind, Features: m.Features(), Half: true, Meta: m.Config}
	return nn.Encode(m.params, header)
}
