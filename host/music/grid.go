package music

// Grid is the tempo and metre that a file states. The notes need not follow
// it: a recorded performance usually does not.
type Grid struct {
	Tempos []Tempo // in time order; the first is at time 0
	Metres []Metre // in time order; empty if the file states none
}

// Tempo holds from its Time until the next one.
type Tempo struct {
	Time           float64
	Quarter        float64 // the same moment, in quarter notes from the start
	QuarterSeconds float64 // the length of a quarter note
}

// Metre is a time signature, which holds from its Time until the next one.
type Metre struct {
	Time        float64
	Quarter     float64 // the same moment, in quarter notes from the start
	Beats, Unit int     // 6 and 8 for 6/8
}
