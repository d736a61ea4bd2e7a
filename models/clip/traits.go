package clip

// A Trait is a group of measures that a musician has a word for.
type Trait struct {
	Low, High string // the names of little and of much of it
	up, down  []int  // the elements of a description that rise and fall with it
}

// The places in [Traits].
const (
	Loudness = iota
	Pace
	Beat
	Attack
	Brightness
	Register
	Mode
	Roughness
	TraitCount
)

// Traits share no measure.
var Traits = [TraitCount]Trait{
	Loudness: {Low: "a quiet sound", High: "a loud sound", up: places("level.mean")},
	Pace:     {Low: "a sparse rhythm", High: "a busy rhythm", up: places("onsets.onsets_per_second")},
	Beat: {Low: "a loose or faint beat", High: "a steady beat",
		up: places("onsets.period_to_500ms", "onsets.period_to_1s", "onsets.period_to_2s")},
	Attack: {Low: "a smooth, sustained sound", High: "sharp attacks",
		up: places("spectrum.flux", "spectrum.flux_spread", "level.rise")},
	Brightness: {Low: "a mellow timbre", High: "a bright timbre", up: places("spectrum.centroid", "spectrum.rolloff")},
	Register:   {Low: "a low register", High: "a high register", up: places("harmony.pitch")},
	Mode: {Low: "minor harmony", High: "major harmony",
		up: places("harmony.major", "tonality.major_lead"), down: places("harmony.minor")},
	Roughness: {Low: "clear tones", High: "a dense or noisy sound",
		up: places("harmony.roughness_1", "harmony.partials", "spectrum.flatness"), down: places("harmony.steady")},
}

func places(names ...string) (all []int) {
	for _, name := range names {
		all = append(all, column(name))
	}
	return all
}

// Amounts returns each trait's mean z-score in a description, beside the examples.
func (r *Regressor) Amounts(description []float32) (amounts [TraitCount]float64) {
	z := r.Standardise(description)
	for i, t := range Traits {
		for _, place := range t.up {
			amounts[i] += float64(z[place])
		}
		for _, place := range t.down {
			amounts[i] -= float64(z[place])
		}
		amounts[i] /= float64(len(t.up) + len(t.down))
	}
	return amounts
}

// Name returns the trait's name for an amount.
func (t *Trait) Name(amount float64) string {
	if amount < 0 {
		return t.Low
	}
	return t.High
}
