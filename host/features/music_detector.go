package features

import "math"

// musicRules decide whether sound is music of any kind.
type musicRules struct{ Begin, End, Whole soundRule }

// musicLogit returns the log odds that a row of [SoundKinds] is a solo or other music.
func musicLogit(row []float32) float64 {
	solo, other := math.Exp(float64(row[1])), math.Exp(float64(row[2]))
	return float64(clamp(float32(math.Log(solo+other+solo*other)), logitLimit))
}

// A MusicDetector tells music from speech and noise, by a cumulative sum test on the rows of [SoundKinds].
type MusicDetector struct {
	IsMusic bool
	Since   float64 // when the present state is taken to have begun
	// Settled is the time up to which the state is final. A change that is found later will not be dated before it.
	Settled float64

	test              changeTest
	sum, speech, mass float64 // weighted sums of the logits, and their weight
	rows              float64
}

// Add takes row i, and reports whether the state has changed.
func (d *MusicDetector) Add(rows *Series, i int) (changed bool) {
	row, rules := rows.Row(i), &shippedSoloModel().Sound.AnyMusic
	logit, weight := musicLogit(row), float64(row[4])
	d.sum, d.mass, d.rows = d.sum+weight*logit, d.mass+weight, d.rows+1
	d.speech += weight * float64(clamp(row[3], logitLimit))
	d.test.add(logit, rules.Begin, rules.End)
	changed, d.IsMusic = d.test.holds != d.IsMusic, d.test.holds
	if changed {
		d.Since = d.Settled
	}
	if d.test.evidence == 0 {
		d.Settled = rows.Times[i]
	}
	return changed
}

// MostlyMusic judges all the rows so far, by their weighted mean.
func (d *MusicDetector) MostlyMusic() bool {
	rule := shippedSoloModel().Sound.AnyMusic.Whole
	return d.mass > 0 && d.rows*(d.sum/d.mass-rule.Bias) >= rule.Evidence
}

// Other names the sound so far if it is no music: speech, noise, or unclear if there has been none.
func (d *MusicDetector) Other() SoundKind {
	if d.mass == 0 {
		return UnclearSound
	}
	return otherKind(0, d.speech)
}
