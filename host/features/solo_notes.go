package features

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
)

// SoloNotes is the notes of one voice or instrument. Read its rows with [SoloNoteAt].
const SoloNotes ID = "solo_notes@1"

// SoloNoteDelay is the most seconds from a note's start to its first row of [SoloNotes].
const SoloNoteDelay = 0.5

var soloNotesFeature = Feature{
	ID:     SoloNotes,
	Medium: Audio,
	Doc: "Two rows for each note of one voice or instrument: one as soon as its pitch is clear, with a length of 0, " +
		"and one after its end, with the pitch of the whole note. It began ago seconds before the row. Pitch is a " +
		"whole number in the performer's own tuning, and measured is the pitch at A = 440 Hz, with a fraction.",
	Columns: []string{"ago", "length", "pitch", "measured"},
	needs:   []*Feature{&f0Feature},
	stream: func(Settings) extractor {
		model := &shippedSoloModel().Onset
		return &soloNoteExtractor{model: model, context: newOnsetContext(), segmenter: newNoteSegmenter(model)}
	},
}

// SoloNote is a row of [SoloNotes].
type SoloNote struct {
	Start    float64
	Length   float64     // 0 in a note's first row
	Pitch    music.Pitch // in the performer's tuning
	Measured float32     // a MIDI number with a fraction
}

// SoloNoteAt decodes row i of [SoloNotes].
func SoloNoteAt(s *Series, i int) SoloNote {
	row := (*[4]float32)(s.Values[4*i:])
	frames := func(seconds float64) float64 { return math.Round(seconds*F0Rate) / F0Rate }
	return SoloNote{
		Start: frames(s.Times[i] - float64(row[0])), Length: frames(float64(row[1])),
		Pitch: music.Pitch(row[2]), Measured: row[3],
	}
}

type soloNoteExtractor struct {
	model     *onsetModel
	context   onsetContext
	inputs    [onsetInputCount]float32
	segmenter noteSegmenter
}

func (e *soloNoteExtractor) extract(block *Block, needs []*Series, out *Series) {
	push := func(time float64, row F0Row) {
		e.context.push(row)
		e.segmenter.push(time, &e.context, e.model.logit(&e.context, &e.inputs), out)
	}
	for i, time := range needs[0].Times {
		push(time, F0At(needs[0], i))
	}
	for i := 0; block.End && i < onsetFuture+onsetPeakRadius+longestDropout; i++ {
		push(block.Time, F0Row{Level: MelSilence})
	}
}

// Lengths in frames.
const (
	onsetPeakRadius = 2
	shortestNote    = 6   // voiced frames
	longestDropout  = 10  // unvoiced frames that end a note
	steadyFrames    = 8   // about half a cycle of vibrato
	longestScoop    = 25  // after which a pitch is given, steady or not
	longestMeasured = 400 // of a note's frames that count towards its pitch
)

// noteSegmenter begins a note at each peak of the onset logits, after a slow slide, and after a rest.
type noteSegmenter struct {
	model  *onsetModel
	logits [2*onsetPeakRadius + 1]float32
	frame  int // counted from the start of the sound
	tuning tuningTracker

	pitches, sorted []float32 // of the present note's voiced frames; empty in a rest
	start, end      int
	announced       bool
	firstPitch      float64 // as announced
}

func newNoteSegmenter(model *onsetModel) noteSegmenter {
	return noteSegmenter{
		model: model, frame: -(onsetFuture + onsetPeakRadius + F0Delay*F0Rate), tuning: tuningTracker{sum: 0.5},
	}
}

// push takes the logit of the context's frame, and segments the frame that is onsetPeakRadius before it.
func (s *noteSegmenter) push(time float64, context *onsetContext, logit float32, out *Series) {
	row := context.at(-onsetPeakRadius)
	s.frame++
	copy(s.logits[:], s.logits[1:])
	s.logits[len(s.logits)-1] = logit
	own := s.logits[onsetPeakRadius]
	isOnset := row.Voiced && own > float32(s.model.Threshold) && own == slices.Max(s.logits[:])
	if len(s.pitches) > 0 && (isOnset && !s.isSlide() || s.hasMoved(context) || s.frame-s.end >= longestDropout) {
		s.finish(time, out)
	}
	if row.Voiced {
		if len(s.pitches) == 0 {
			s.tuning.rest(float64(s.frame-s.end) / F0Rate)
			s.start = s.frame
		}
		if len(s.pitches) < longestMeasured {
			s.pitches = append(s.pitches, row.Pitch)
		}
		s.end = s.frame
	}
	if !s.announced && len(s.pitches) > 0 && (s.isSteady() || s.frame-s.start >= longestScoop) {
		if len(s.pitches) < shortestNote {
			s.pitches = s.pitches[:0]
			return
		}
		s.announced, s.firstPitch = true, s.pitch()
		s.emit(time, 0, s.firstPitch, out)
	}
}

func (s *noteSegmenter) isSteady() bool {
	const semitones = 0.35
	last := s.pitches[max(len(s.pitches)-steadyFrames, 0):]
	return len(last) == steadyFrames && slices.Max(last)-slices.Min(last) < semitones
}

// hasMoved reports whether the voice has settled on another pitch, by a slide too slow to give an onset.
func (s *noteSegmenter) hasMoved(context *onsetContext) bool {
	const step, steady, settled = 0.7, 0.6, 3 // semitones; semitones; frames
	if !s.announced || abs(context.at(onsetFuture).Pitch-float32(s.firstPitch)) < step {
		return false
	}
	mean, spread := context.meanPitch(-onsetPeakRadius-settled, onsetFuture)
	return context.at(onsetFuture).Voiced && spread < steady && math.Abs(float64(mean)-s.pitch()) > step
}

// isSlide reports whether the note so far is only a sweep, which belongs to the note after it or is a fall at the end.
func (s *noteSegmenter) isSlide() bool {
	p, n := s.pitches, len(s.pitches)
	const semitones, leastShare = 2, 0.12 // of the sweep, and of it in each quarter
	whole := p[n-1] - p[0]
	for quarter := range 4 {
		if (p[(n-1)*(quarter+1)/4]-p[(n-1)*quarter/4])*whole < leastShare*whole*whole {
			return false
		}
	}
	return !s.announced && abs(whole) > semitones
}

// pitch is the mean of the frames that lie within a vibrato's reach of the median. It leaves out the note's first
// quarter, where a scoop would lie.
func (s *noteSegmenter) pitch() float64 {
	const reach = 1.3 // semitones
	s.sorted = append(s.sorted[:0], s.pitches[len(s.pitches)/4:]...)
	slices.Sort(s.sorted)
	var sum, count float64
	for _, pitch := range s.sorted {
		if abs(pitch-s.sorted[len(s.sorted)/2]) < reach {
			sum, count = sum+float64(pitch), count+1
		}
	}
	return sum / count
}

func (s *noteSegmenter) finish(time float64, out *Series) {
	if len(s.pitches) >= shortestNote && !s.isSlide() {
		pitch, length := s.pitch(), float64(s.end-s.start)/F0Rate
		if !s.announced {
			s.emit(time, 0, pitch, out)
		}
		s.emit(time, length, pitch, out)
		s.tuning.add(pitch, length)
	}
	s.pitches, s.announced = s.pitches[:0], false
}

func (s *noteSegmenter) emit(time, length, pitch float64, out *Series) {
	out.add(time, float32(time-float64(s.start)/F0Rate), float32(length),
		float32(math.Round(pitch-s.tuning.offset)), float32(pitch))
}

// tuningTracker follows how sharp the performer is: the circular mean of the recent notes' deviations from equal
// temperament, weighted by length. The angle is unwrapped, so a drift past a quarter tone changes no interval.
type tuningTracker struct {
	sum    complex128
	offset float64 // semitones
}

func (t *tuningTracker) add(pitch, seconds float64) {
	const memory, fullWeight = 12, 0.3 // notes; seconds
	weight := min(seconds/fullWeight, 1)
	t.sum = t.sum*complex(1-weight/memory, 0) + cmplx.Rect(weight, 2*math.Pi*pitch)
	t.offset += math.Remainder(cmplx.Phase(t.sum)/(2*math.Pi)-t.offset, 1)
}

// rest returns to the nearest key between phrases, once the performer has drifted most of a semitone.
func (t *tuningTracker) rest(seconds float64) {
	const shortest, furthest = 0.25, 0.8
	if seconds >= shortest && math.Abs(t.offset) > furthest {
		t.offset = math.Remainder(t.offset, 1)
	}
}
