package style

import (
	"errors"
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/models/nn"
)

// Genre is the ID of the genre model's main head.
const Genre = "genre"

// The genres that have a period.
const (
	Classical = "classical"
	Hymn      = "hymn"
)

// Genres are the genre model's labels.
var Genres = []string{Classical, "early", "jazz", "ragtime", "pop", "folk", Hymn, "game"}

// genrePrefix starts the names of the genre model's parameters, among those of the model that holds it.
const genrePrefix = "genre."

// limitConfidence mixes in as much of the uniform distribution as brings the likeliest label down to its ceiling.
func (h *Head) limitConfidence(p []float32) {
	if best := argmax(p); len(h.Ceilings) > 0 && p[best] > h.Ceilings[best] {
		mixUniform(p, (p[best]-h.Ceilings[best])/(p[best]-1/float32(len(p))))
	}
}

// WithGenre returns the model with a genre model, in place of any that it has. It needs a [Stack] to predict.
func (m *Model) WithGenre(genre *Model) (*Model, error) {
	params := nn.NewParams(0)
	for _, param := range m.params.All() {
		if !strings.HasPrefix(param.Name, genrePrefix) {
			params.Add(param.Name, 0, 0, nil).Value = param.Value
		}
	}
	for _, param := range genre.params.All() {
		params.Add(genrePrefix+param.Name, 0, 0, nil).Value = param.Value
	}
	config := m.Config
	config.Genre = &genre.Config
	return New(config, params)
}

// loadGenre makes a genre model from the parameters of the model that holds it.
func loadGenre(c Config, params *nn.Params) (*Model, error) {
	if len(c.Heads) != 2 || !c.IsGenreModel() || !slices.Equal(c.Heads[0].Labels, Genres) {
		return nil, errors.New("it has other labels than this tutti's")
	}
	own := params.Share()
	for _, param := range own.All() {
		name, found := strings.CutPrefix(param.Name, genrePrefix)
		if !found {
			name = ""
		}
		param.Name = name
	}
	return New(c, own)
}

// hallmarks lists the traits that may be named as evidence for each genre. The weights also lean on others, which
// would tell a musician nothing.
var hallmarks = map[string][]string{
	Classical: {
		"scale runs in the melody", "arpeggios", "chromatic lines", "trills and neighbour notes",
		"rising or falling sequences", "figures echoed at the octave", "a running bass line",
		"Alberti-like broken chords", "imitation at the fifth", "suspensions", "contrary motion",
		"parallel thirds and sixths", "dominant sevenths", "diminished sevenths", "six-four chords",
		"chromatic harmony",
		"tonic and dominant harmony", "remote modulations", "octave doublings", "a wide compass",
		"long runs of even notes",
		"a wide-ranging tune", "a line that seldom repeats itself", "independent parts",
	},
	"early": {
		"suspensions", "imitation at the fifth", "parts moving against held notes", "a narrow compass", "plain triads",
		"plain diatonic harmony", "a tune that moves by step", "a tune of narrow range", "pure triads and open fifths",
		"independent parts", "a line that seldom repeats itself", "syncopated figures",
	},
	"jazz": {
		"seventh and ninth chords", "dense, dissonant chords", "chromatic lines", "chromatic harmony", "arpeggios",
		"circle-of-fifths progressions", "dominant sevenths", "a chromatic tune", "a long-short lilt", "a walking bass",
		"syncopated figures", "short phrases between rests", "a line that seldom repeats itself", "a wide-ranging tune",
		"chords with added notes", "sevenths over the bass",
	},
	"ragtime": {
		"syncopated figures", "bass notes and chords by turns", "wide leaps in the bass", "octave doublings",
		"dominant sevenths", "diminished sevenths", "chromatic lines", "circle-of-fifths progressions", "full chords",
		"phrases that come round again",
	},
	"pop": {
		"a pentatonic tune", "syncopated figures", "repeated notes in the tune", "a tune of narrow range",
		"a bass riff",
		"short phrases between rests", "phrases that come round again", "repeated bass notes", "a slow harmonic rhythm",
		"seventh and ninth chords", "chords with added notes", "plain diatonic harmony", "parallel fifths and fourths",
		"literal repetition", "full chords",
	},
	"folk": {
		"a pentatonic tune", "a tune of narrow range", "a tune that moves by step", "a tune in even notes",
		"a long-short lilt", "phrases that come round again", "balanced phrases", "diatonic lines", "dotted rhythms",
		"tonic and dominant harmony", "plain triads", "plain diatonic harmony", "bass notes and chords by turns",
		"repeated notes in the tune", "literal repetition", "trills and neighbour notes", "a narrow compass",
	},
	Hymn: {
		"parts that move together in chords", "a tune that moves by step", "a tune of narrow range",
		"a tune in even notes", "a quick harmonic rhythm", "tonic and dominant harmony", "cadences on the tonic",
		"half cadences", "balanced phrases", "plain triads", "contrary motion", "diatonic lines", "a narrow compass",
		"pure triads and open fifths",
	},
	"game": {
		"exact loops", "a bass riff", "literal repetition", "phrases that come round again", "repeated bass notes",
		"parallel fifths and fourths", "short, detached notes", "long runs of even notes", "arpeggios",
		"repeated notes",
		"syncopated figures", "a slow harmonic rhythm", "octave doublings",
	},
}

// mayName reports whether a trait's text may be given as evidence for a main label.
func (m *Model) mayName(label int, text string) bool {
	return !m.IsGenreModel() || slices.Contains(hallmarks[m.Heads[0].Labels[label]], text)
}

// IsGenreModel tells the genre model from one that a user trained on a column of the same name.
func (c *Config) IsGenreModel() bool { return c.Arrangement && c.Heads[0].ID == Genre }
