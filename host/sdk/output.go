package sdk

// Output describes one kind of answer, fully enough for a view to draw it.
type Output struct {
	ID    string `json:"id"` // lower case, digits and underscores
	Title string `json:"title"`
	Kind  Kind   `json:"kind"`
	Scope Scope  `json:"scope,omitempty"`
	// Labels are a class's possible answers. A class with too many to list
	// leaves them out, and each prediction brings its own.
	Labels []string `json:"labels,omitempty"`
	// Names are the labels as people read them, if those differ.
	Names []string `json:"names,omitempty"`
	// Min and Max give the usual range of a number, or of both axes of a point.
	Min  float64 `json:"min,omitempty"`
	Max  float64 `json:"max,omitempty"`
	Unit string  `json:"unit,omitempty"`
	Size int     `json:"size,omitempty"` // of a vector
	Hint *Hint   `json:"hint,omitempty"`
	// Help explains the output in a sentence or two, where its title and unit do not.
	Help string `json:"help,omitempty"`
}

// Kind says which fields of a Prediction hold the answer.
type Kind string

// The kinds of output.
const (
	Class  Kind = "class"  // Label and, usually, Probabilities
	Number Kind = "number" // Value
	Point  Kind = "point"  // X and Y
	Text   Kind = "text"   // Label
	Vector Kind = "vector" // Vector, such as an embedding
)

// Scope says where an output appears.
type Scope string

// The scopes of an output.
const (
	Everywhere   Scope = ""
	TimelineOnly Scope = "timeline"
	SummaryOnly  Scope = "summary"
)

// Hint suggests how to draw an output, and carries what the drawing needs.
type Hint struct {
	Show Show `json:"show"`

	// Headline: the output whose labels are keys. The headline's are then chords, and its notes go on a grand staff.
	Key string `json:"key,omitempty"`

	// Fretboard: the open strings' pitches, in the order of a prediction's Frets.
	Tuning []int `json:"tuning,omitempty"`

	// Map: a place for each of the output's labels.
	Places []Place `json:"places,omitempty"`

	// Plane: the number outputs that form the axes, unless the output is a point itself.
	X string `json:"x,omitempty"`
	Y string `json:"y,omitempty"`
	// Plane: a word for each corner, anticlockwise from the top right.
	Corners []string `json:"corners,omitempty"`
	// Plane: the point to aim for, as x and y.
	Target []float64 `json:"target,omitempty"`
	// Plane: the changeable option that sets the target. It takes "X,Y", or nothing for no target.
	Option string `json:"option,omitempty"`
}

// Show names a way to draw an output.
type Show string

// The display hints. Without one, a class is drawn as bars and a number as a gauge.
const (
	Headline  Show = "headline"  // large, with the prediction's Pitches if it has any
	Pitches   Show = "pitches"   // a class whose labels are MIDI numbers: mark them on the keyboard
	OnNote    Show = "note"      // a number that belongs to the note in the prediction's Pitches
	Fretboard Show = "fretboard" // a chord diagram of the prediction's Frets
	History   Show = "history"   // a class's probabilities, or a number, over time
	Map       Show = "map"       // a class's probabilities on a map of the world
	Plane     Show = "plane"     // a point with its trail
	Pulse     Show = "pulse"     // a number at each beat: its place in the bar, with a Display such as "2 of 4"
	Detail    Show = "detail"    // of little interest at a glance: leave it out where space is short
)

// Place is a point on the globe, in degrees north and east.
type Place struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}
