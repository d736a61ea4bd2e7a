package sdk

import "slices"

// Prediction is one answer. Set the fields that the output's Kind and Hint use.
type Prediction struct {
	Output string
	Time   float64 // from when it holds, until the output's next prediction
	End    float64 // when it stops holding, if that is known

	// Label is a class or a text. The host fills in the most probable class if it is empty.
	Label   string
	Display string // the answer as people read it, if that differs
	// Probabilities sum to 1 and follow the output's labels, or Labels if it has none.
	Probabilities []float32
	Labels        []string
	Names         []string // Labels as people read them, if that differs
	Value         float64
	X, Y          float64
	Vector        []float32

	Pitches []int // the notes that the answer is about
	Frets   []int // for each string; 0 is open and -1 muted

	Evidence []Evidence
	Remark   string // a caveat or comment to show beside the answer
	Abstain  string // why there is no answer
}

// Evidence is a reason for an answer, or against it if its weight is negative.
type Evidence struct {
	Text   string  `json:"text"`
	Weight float64 `json:"weight"`
}

// Record is the answer for one item of a table, which may span several rows.
type Record struct {
	ID       string
	Summary  []Prediction
	Warnings []string
	Error    string // why this item has no answer; the others go on
}

// Answers collects what a listener says about a frame.
type Answers struct {
	Timeline []Prediction
	Summary  []Prediction
	Records  []Record
	Warnings []string
	Hints    map[string]*Hint // by output
	Refusals []Refusal

	session Session
}

// Add gives a prediction for a moment. It copies the slices, so they can be reused.
func (a *Answers) Add(p Prediction) {
	if !a.session.Wants(p.Output) {
		return
	}
	if len(a.Timeline) == cap(a.Timeline) {
		a.Timeline = slices.Grow(a.Timeline, max(len(a.Timeline), 4)) // append grows a long slice by only a quarter
	}
	a.Timeline = append(a.Timeline, p.clone())
}

// Summarise gives a prediction for the whole piece, on the frame that ends it.
// It copies the slices, so they can be reused.
func (a *Answers) Summarise(p Prediction) { a.Summary = append(a.Summary, p.clone()) }

func (p Prediction) clone() Prediction {
	p.Probabilities, p.Labels = slices.Clone(p.Probabilities), slices.Clone(p.Labels)
	p.Pitches, p.Frets = slices.Clone(p.Pitches), slices.Clone(p.Frets)
	p.Names, p.Evidence = slices.Clone(p.Names), slices.Clone(p.Evidence)
	p.Vector = slices.Clone(p.Vector)
	return p
}
