package features

// F0 is the pitch of one voice or instrument. Read its rows with [F0At].
const F0 ID = "f0@1"

// The timing of [F0].
const (
	F0Rate  = 100  // rows a second
	F0Delay = 0.07 // seconds from the moment that a row describes to the row's time
)

var f0Feature = Feature{
	ID:     F0,
	Medium: Audio,
	Doc: "The pitch of one voice or instrument from A1 to C7, 100 times a second, as a MIDI number with a fraction. " +
		"Where voiced is 0 it is a guess, or 0. Periodicity runs from 0 to 1, and level and brightness are in " +
		"decibels. A row describes the sound 70 ms before its time.",
	Columns: []string{"pitch", "voiced", "periodicity", "level", "brightness"},
	stream: func(Settings) extractor {
		return &f0Extractor{newCandidateFinder(), f0Decoder{model: &shippedSoloModel().F0}}
	},
}

// F0Row is a row of [F0].
type F0Row struct {
	Pitch       float32 // a MIDI number with a fraction
	Voiced      bool
	Periodicity float32
	Level       float32 // the mean square in decibels
	Brightness  float32 // the share of the power that differencing keeps, in decibels
}

// F0At decodes row i of [F0].
func F0At(s *Series, i int) F0Row {
	row := (*[5]float32)(s.Values[5*i:])
	return F0Row{Pitch: row[0], Voiced: row[1] != 0, Periodicity: row[2], Level: row[3], Brightness: row[4]}
}

type f0Extractor struct {
	finder  *candidateFinder
	decoder f0Decoder
}

func (e *f0Extractor) extract(block *Block, _ []*Series, out *Series) {
	e.finder.feed(block.Samples, func(time float64, frame *f0Frame) {
		row := e.decoder.push(e.decoder.model.score(frame))
		out.add(time, row.Pitch, flag(row.Voiced), row.Periodicity, row.Level, row.Brightness)
	})
}

// f0Model scores the candidates, and holds the decoder's parameters.
type f0Model struct {
	Candidate    perceptron // a softmax over a frame's candidates and a logit of 0 for none
	SemitoneCost float64    // of a step between frames
	JumpCost     float64    // the most that a step costs
	Smoothing    float64    // how much less each further frame counts towards voicing
	VoicingBias  float64
}

// scoredFrame is a step of the decoder. It has at least one state, which in silence has a pitch of 0.
type scoredFrame struct {
	states            [maxCandidates]f0State
	count             int
	level, brightness float32
}

type f0State struct {
	pitch, periodicity, logit float32
	total                     float32 // of the best path that ends here
	from                      int
}

// logitLimit keeps one frame from outweighing its neighbours' voicing.
const logitLimit = 6

func (m *f0Model) score(frame *f0Frame) scoredFrame {
	s := scoredFrame{count: max(frame.count, 1), level: frame.level, brightness: frame.brightness}
	s.states[0].logit = -logitLimit
	for i := range frame.count {
		c := &frame.candidates[i]
		s.states[i] = f0State{pitch: c.pitch, periodicity: c.periodicity, logit: m.Candidate.logit(c.inputs[:])}
	}
	return s
}

const decoderLag = 3 // frames

// f0Decoder is fixed-lag Viterbi decoding over the candidates. A frame is voiced if the logits of the path around it
// are high enough.
type f0Decoder struct {
	model  *f0Model
	frames [2*decoderLag + 1]scoredFrame // a ring
	newest int
}

// push returns the row for the frame that came decoderLag before.
func (d *f0Decoder) push(frame scoredFrame) (row F0Row) {
	before := &d.frames[d.newest]
	d.newest = (d.newest + 1) % len(d.frames)
	slope, jump, best := float32(d.model.SemitoneCost), float32(d.model.JumpCost), 0
	for i := range frame.count {
		s := &frame.states[i]
		for j, p := range before.states[:before.count] {
			if total := p.total - min(slope*abs(s.pitch-p.pitch), jump); j == 0 || total > s.total {
				s.total, s.from = total, j
			}
		}
		s.total += s.logit
		if s.total > frame.states[best].total {
			best = i
		}
	}
	top := frame.states[best].total
	for i := range frame.count {
		frame.states[i].total -= top
	}
	d.frames[d.newest] = frame

	var logits [len(d.frames)]float32
	for age := range logits {
		f := &d.frames[(d.newest+len(d.frames)-age)%len(d.frames)]
		s := &f.states[best]
		logits[age], best = clamp(s.logit, logitLimit), s.from
		if age == decoderLag {
			row = F0Row{Pitch: s.pitch, Periodicity: s.periodicity, Level: f.level, Brightness: f.brightness}
			if f.count == 0 { // before the start
				row.Level = MelSilence
			}
		}
	}
	sum, weight := logits[decoderLag], float32(1)
	for step := 1; step <= decoderLag; step++ {
		weight *= float32(d.model.Smoothing)
		sum += weight * (logits[decoderLag-step] + logits[decoderLag+step])
	}
	row.Voiced = row.Pitch > 0 && sum+float32(d.model.VoicingBias) > 0
	return row
}

func abs(x float32) float32 { return max(x, -x) }
