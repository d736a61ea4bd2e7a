package features

import (
	"cmp"
	"math"
)

// SoundKinds says whether the sound is one voice or instrument, and what else it is. Read its rows with [SoundKindAt]
// or a [SoundSummary].
const SoundKinds ID = "sound_kind@1"

var soundKindFeature = Feature{
	ID:     SoundKinds,
	Medium: Audio,
	Doc: "What the last few seconds of sound are, after each quarter of a second that is not silent. Kinds: 0 not " +
		"yet clear, 1 one voice or instrument, 2 several notes at once, 3 speech, 4 noise. Then the log odds of a " +
		"solo, of music if it is no solo, and of speech if it is no music, the row's weight in a summary, and " +
		"the log odds that a seeming solo has a second line.",
	Columns: []string{"kind", "solo", "music", "speech", "weight", "duet"},
	needs:   []*Feature{&f0Feature, &semitonesFeature, &soloNotesFeature},
	stream: func(Settings) extractor {
		return &soundKindExtractor{model: &shippedSoloModel().Sound, reader: newSoundReader(3 * F0Rate)}
	},
}

// SoundKind is a kind of sound.
type SoundKind uint8

// The kinds of sound.
const (
	UnclearSound    SoundKind = iota // silence, or too little to tell
	SoloSound                        // one voice or instrument
	PolyphonicSound                  // chords, or a full mix
	SpeechSound
	NoiseSound // animals included
)

// SoundKindAt decodes the kind in row i of [SoundKinds].
func SoundKindAt(s *Series, i int) SoundKind { return SoundKind(s.Row(i)[0]) }

// soundModel is four binary classifiers, with the thresholds for a solo and for music of any kind.
type soundModel struct {
	Solo, Duet, Music, Speech perceptron
	Begin, End, Whole         soundRule
	AnyMusic                  musicRules
}

// A soundRule is met by rows whose logits differ from a bias by so much evidence in all.
type soundRule struct{ Bias, Evidence float64 }

// otherKind names a sound that is no solo.
func otherKind(music, speech float64) SoundKind {
	switch {
	case music > 0:
		return PolyphonicSound
	case speech > 0:
		return SpeechSound
	}
	return NoiseSound
}

// soloLogit returns the log odds of one line alone. Two consonant lines have a common period, so they can seem a solo.
func soloLogit(row []float32) float32 { return min(row[1], -row[5]) }

// A SoundSummary judges a whole piece by the weighted mean of its rows of [SoundKinds].
type SoundSummary struct{ solo, music, speech, weight, rows float64 }

// Add takes the next rows.
func (s *SoundSummary) Add(rows *Series) {
	for _, row := range rows.Rows() {
		weight := float64(row[4])
		s.solo += weight * float64(clamp(soloLogit(row), logitLimit))
		s.music += weight * float64(clamp(row[2], logitLimit))
		s.speech += weight * float64(clamp(row[3], logitLimit))
		s.weight, s.rows = s.weight+weight, s.rows+1
	}
}

// Kind returns the kind of the rows so far.
func (s *SoundSummary) Kind() SoundKind {
	if s.weight == 0 {
		return UnclearSound
	}
	rule := shippedSoloModel().Sound.Whole
	switch evidence := s.rows * (s.solo/s.weight - rule.Bias); {
	case evidence >= rule.Evidence:
		return SoloSound
	case evidence > 0:
		return UnclearSound
	}
	return otherKind(s.music, s.speech)
}

// soundReader merges the rows of the needed features in time order. It keeps two sets of statistics, which it restarts
// in turn, and reads the older. Otherwise loud singing would long outweigh the quiet speech that follows it.
type soundReader struct {
	older, younger *soundStatistics // the second is nil at first
	restartFrames  int              // between restarts
	frames         int              // of sound since the last restart
	x              []float32
}

func newSoundReader(restartFrames int) soundReader {
	return soundReader{older: newSoundStatistics(), restartFrames: restartFrames}
}

// read calls each with the classifiers' inputs and their weight, after every quarter of a second of sound.
func (r *soundReader) read(needs []*Series, each func(time float64, inputs []float32, weight float32)) {
	const step = 0.245
	f0, spectra, notes := needs[0], needs[1], needs[2]
	spectrum, note := 0, 0
	for i, time := range f0.Times {
		row, firstSpectrum, firstNote := F0At(f0, i), spectrum, note
		for spectrum < spectra.Len() && spectra.Times[spectrum] <= time {
			spectrum++
		}
		for note < notes.Len() && notes.Times[note] <= time {
			note++
		}
		for _, s := range [...]*soundStatistics{r.older, r.younger} {
			if s == nil {
				continue
			}
			s.addFrame(row)
			for j := firstSpectrum; j < spectrum; j++ {
				s.addSpectrum(spectra.Row(j))
			}
			if s.seconds >= step {
				weight := float32(math.Sqrt(float64(s.frames.weight)))
				r.x = s.inputs(r.x)
				if s == r.older {
					each(time, r.x, weight*s.heard)
				}
			}
			// The notes of this moment come last, since the end of the piece may have added to them.
			for j := firstNote; j < note; j++ {
				if n := SoloNoteAt(notes, j); n.Length > 0 {
					s.addNote(n)
				}
			}
		}
		r.frames += int(flag(row.Voiced || r.older.isLoud(row.Level)))
		if r.frames == r.restartFrames {
			r.older, r.younger, r.frames = cmp.Or(r.younger, r.older), newSoundStatistics(), 0
		}
	}
}

type soundKindExtractor struct {
	model  *soundModel
	reader soundReader
	test   changeTest
}

func (e *soundKindExtractor) extract(_ *Block, needs []*Series, out *Series) {
	e.reader.read(needs, func(time float64, x []float32, weight float32) {
		solo, speech := e.model.Solo.logit(pitchInputs(x)), e.model.Speech.logit(pitchInputs(x))
		music, duet := e.model.Music.logit(x), e.model.Duet.logit(x)
		kind := otherKind(float64(music), float64(speech))
		e.test.add(float64(min(solo, -duet)), e.model.Begin, e.model.End)
		if e.test.holds {
			kind = SoloSound
		} else if e.test.evidence > 0 {
			kind = UnclearSound
		}
		out.add(time, float32(kind), solo, music, speech, weight, duet)
	})
}

// changeTest is a cumulative sum test in each direction: for the beginning of a state, and then for its end.
type changeTest struct {
	evidence float64 // for a change
	holds    bool
}

func (t *changeTest) add(logit float64, begin, end soundRule) {
	rule, sign := begin, 1.0
	if t.holds {
		rule, sign = end, -1
	}
	t.evidence = max(t.evidence+sign*(float64(clamp(float32(logit), logitLimit))-rule.Bias), 0)
	if t.evidence >= rule.Evidence {
		t.evidence, t.holds = 0, !t.holds
	}
}
