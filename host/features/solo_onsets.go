package features

// The rows of [F0] that the onset classifier sees on each side of a frame.
const onsetPast, onsetFuture = 30, 10

// onsetTaps are those that it takes one by one.
var onsetTaps = [...]int{-onsetPast, -24, -19, -15, -12, -9, -6, -4, -2, -1, 1, 2, 4, 6, 8, onsetFuture}

const onsetInputCount = 5*len(onsetTaps) + 12

// onsetModel finds the frames at which notes begin.
type onsetModel struct {
	Frame     perceptron // whether a voiced frame lies within 20 ms of an onset
	Threshold float64    // the least logit of a peak
}

// onsetContext is the rows around a frame, oldest first.
type onsetContext [onsetPast + 1 + onsetFuture]F0Row

func newOnsetContext() (c onsetContext) {
	for i := range c {
		c[i].Level = MelSilence
	}
	return c
}

func (c *onsetContext) push(row F0Row) {
	copy(c[:], c[1:])
	c[len(c)-1] = row
}

func (c *onsetContext) at(offset int) *F0Row { return &c[onsetPast+offset] }

// inputs describes the contours of pitch, level and timbre relative to the frame, so that they are the same in any
// key and at any level.
func (c *onsetContext) inputs(x *[onsetInputCount]float32) []float32 {
	centre, inputs := c.at(0), x[:0]
	for _, tap := range onsetTaps {
		row := c.at(tap)
		inputs = append(inputs, flag(row.Voiced)*clamp(row.Pitch-centre.Pitch, 2.5), flag(!row.Voiced),
			clamp((row.Level-centre.Level)/6, 2.5), aperiodicity(row.Periodicity),
			clamp((row.Brightness-centre.Brightness)/4, 1.5))
	}
	// The mean over 18 frames cancels a vibrato.
	for _, span := range [...]int{4, 10, 18} {
		before, spreadBefore := c.meanPitch(-span, -1)
		after, spreadAfter := c.meanPitch(1, min(span, onsetFuture))
		step := abs(after - before)
		inputs = append(inputs, min(step, 1)*2, min(step, 4)/2, min(spreadBefore, 2), min(spreadAfter, 2))
	}
	return inputs
}

// meanPitch returns the mean and the range of the voiced pitches between two offsets, or else the frame's pitch.
func (c *onsetContext) meanPitch(from, to int) (mean, spread float32) {
	var sum, count, low, high float32 = 0, 0, 128, 0
	for offset := from; offset <= to; offset++ {
		if row := c.at(offset); row.Voiced {
			sum, count = sum+row.Pitch, count+1
			if row.Pitch < low {
				low = row.Pitch
			}
			if row.Pitch > high {
				high = row.Pitch
			}
		}
	}
	if count == 0 {
		return c.at(0).Pitch, 0
	}
	return sum / count, high - low
}

// logit scores the frame.
func (m *onsetModel) logit(c *onsetContext, x *[onsetInputCount]float32) float32 {
	if !c.at(0).Voiced {
		return -100
	}
	return m.Frame.logit(c.inputs(x))
}
