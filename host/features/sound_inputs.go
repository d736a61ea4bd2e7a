package features

import "math"

// movingMeans are weighted means of several values, with exponential forgetting.
type movingMeans struct {
	sums   []float32
	weight float32
}

func newMovingMeans(count int) movingMeans { return movingMeans{sums: make([]float32, count)} }

func (m *movingMeans) add(weight float32, values ...float32) {
	m.weight += weight
	for i, value := range values[:len(m.sums)] {
		m.sums[i] += weight * value
	}
}

func (m *movingMeans) decay(kept float32) {
	const negligible = 1e-15
	kept *= flag(m.weight > negligible)
	m.weight *= kept
	for i := range m.sums {
		m.sums[i] *= kept
	}
}

func (m *movingMeans) mean(i int) float32 { return m.sums[i] / (m.weight + 1e-20) }

// appendTo maps means from 0 to 1 to inputs from -2 to 2. It leaves out the first few.
func (m *movingMeans) appendTo(inputs []float32, from int) []float32 {
	for i := from; i < len(m.sums); i++ {
		inputs = append(inputs, 4*m.mean(i)-2)
	}
	return inputs
}

// soundStatistics sums up the last few seconds of sound. Frames count by their amplitude, and quiet ones make nothing
// older, so that a rest changes little and a voice soon outweighs the noise of the room before it.
type soundStatistics struct {
	frames, contour, spectra, notes movingMeans
	music                           *musicStatistics

	recent   [16]F0Row // a ring
	count    int
	peak     float32 // the recent level
	seconds  float32 // of sound since the last call of inputs
	heard    float32 // seconds of sound in all the means
	noteRate float32
	spectrum [4][SemitoneCount]float32 // a ring of unit vectors
	rows     int
	lastNote float32
}

func newSoundStatistics() *soundStatistics {
	s := &soundStatistics{
		frames: newMovingMeans(18), contour: newMovingMeans(16), spectra: newMovingMeans(11), notes: newMovingMeans(11),
		music: newMusicStatistics(), peak: silenceLevel,
	}
	for i := range s.recent {
		s.recent[i].Level = MelSilence
	}
	return s
}

func (s *soundStatistics) ago(frames int) *F0Row {
	return &s.recent[(s.count+len(s.recent)-frames)%len(s.recent)]
}

func amplitudeOf(level float32) float32 {
	return flag(level > silenceLevel) * float32(math.Exp(float64(level)*(math.Ln10/20)))
}

// isLoud reports whether a level counts as sound, and not as a rest.
func (s *soundStatistics) isLoud(level float32) bool { return level > max(s.peak-25, silenceLevel) }

func (s *soundStatistics) addFrame(row F0Row) {
	const peakDrift = 0.01 // decibels a frame
	s.count++
	*s.ago(0) = row
	if row.Level <= silenceLevel {
		return
	}
	if rise := row.Level - s.peak; rise > 0 { // what came before now counts for less
		s.heard *= float32(math.Exp(float64(-rise) / 20))
	}
	s.peak = max(s.peak-peakDrift, row.Level)
	s.seconds += flag(s.isLoud(row.Level)) / F0Rate
	near, far, weight, p := s.ago(3), s.ago(10), amplitudeOf(row.Level), row.Periodicity
	change, slow := abs(row.Level-near.Level), row.Level-far.Level
	s.frames.add(weight, flag(row.Voiced), flag(p > 0.5), flag(p > 0.7), flag(p > 0.85), flag(p > 0.93),
		flag(p > 0.97), flag(p > 0.99), flag(change > 0.7), flag(change > 2), flag(change > 6), flag(slow > 10),
		flag(slow > 3), flag(slow < -1), flag(slow < -5), flag(row.Level > s.peak-6), 1+row.Brightness/25,
		min(abs(row.Brightness-near.Brightness)/3, 1), flag(row.Voiced != far.Voiced))
	if !row.Voiced || !near.Voiced {
		return
	}
	step, glide, height := abs(row.Pitch-near.Pitch), flag(far.Voiced)*(row.Pitch-far.Pitch), (row.Pitch-36)/60
	s.contour.add(weight, height*height, height, flag(row.Pitch < 43), flag(step > 0.03), flag(step > 0.08),
		flag(step > 0.2), flag(step > 0.5), flag(step > 1.2), flag(step > 4.5), flag(far.Voiced),
		flag(far.Voiced && abs(glide) < 0.1), flag(far.Voiced && abs(glide) < 0.3), flag(glide > 0.8),
		flag(glide < -0.8), flag(glide < -0.3), flag(abs(glide) > 4.5))
}

// partialAt gives the number of the partial that lies so many semitones above a fundamental, or 0. From the twelfth
// on they lie too close to tell.
var partialAt = [...]uint8{0: 1, 12: 2, 19: 3, 24: 4, 28: 5, 31: 6, 34: 7, 36: 8, 38: 9, 40: 10, 42: 11}

// addSpectrum measures how much of a row of [Semitones] the partials of the pitch explain.
func (s *soundStatistics) addSpectrum(amplitudes []float32) {
	s.music.add(amplitudes)
	f0 := s.ago(2) // at the middle of the spectrum's window
	var sum, squares, strongest, bass, below, between, above float32
	var partials [12]float32
	for i, a := range amplitudes {
		sum, squares, strongest, bass = sum+a, squares+a*a, max(strongest, a), bass+a*flag(SemitoneLowest+i < 40)
		height := float32(SemitoneLowest+i) - f0.Pitch
		switch low := int(height + 1); {
		case height < -1:
			below += a
		case low >= len(partialAt):
			above += a
		default:
			partial := max(partialAt[low], partialAt[max(low-1, 0)])
			partials[partial] += a
			between += a * flag(partial == 0 && height < 19)
		}
	}
	if sum < 1e-6 {
		return
	}
	s.rows++
	earlier, norm := &s.spectrum[s.rows%len(s.spectrum)], float32(math.Sqrt(float64(squares)))
	var likeness float32
	for i, a := range amplitudes {
		likeness, earlier[i] = likeness+earlier[i]*a/norm, a/norm
	}
	stray := (below + partials[0]) / sum
	s.spectra.add(amplitudeOf(f0.Level), stray, flag(stray < 0.05), flag(stray < 0.2), below/sum, 2*between/sum,
		above/sum, partials[1]/sum, strongest/sum, 2*bass/sum, norm/sum, likeness)
}

func (s *soundStatistics) addNote(note SoloNote) {
	length, interval := float32(note.Length), abs(note.Measured-s.lastNote)
	_, fraction := math.Modf(float64(note.Measured))
	sin, cos := math.Sincos(2 * math.Pi * fraction)
	inTune := float32(1+math.Cos(2*math.Pi*float64(interval))) / 2
	if s.lastNote == 0 {
		interval, inTune = 0, 0.5
	}
	s.notes.add(min(length, 0.5), float32(sin), float32(cos), flag(length > 0.15), flag(length > 0.3),
		flag(length > 0.6), flag(length > 1.2), flag(interval < 0.6), flag(interval > 5.5), flag(interval > 10.5),
		inTune, inTune*flag(interval >= 0.6))
	s.lastNote, s.noteRate = note.Measured, s.noteRate+1
}

// inputs returns the classifiers' inputs, and then lets the means forget.
func (s *soundStatistics) inputs(x []float32) []float32 {
	const memory = 4 // seconds
	s.heard += s.seconds
	x = s.notes.appendTo(s.spectra.appendTo(s.contour.appendTo(s.frames.appendTo(x[:0], 0), 1), 0), 2)
	variance := max(s.contour.mean(0)-s.contour.mean(1)*s.contour.mean(1), 0)
	tuning := math.Hypot(float64(s.notes.mean(0)), float64(s.notes.mean(1)))
	x = append(x, min(20*float32(math.Sqrt(float64(variance))), 3)-1, 3*float32(tuning)-2, s.heard/2-1,
		min(s.noteRate/4, 4)-2, min(s.notes.weight, 4)-1)
	kept := 1 - s.seconds/memory
	for _, m := range [...]*movingMeans{&s.frames, &s.contour, &s.spectra, &s.notes} {
		m.decay(kept)
	}
	s.heard, s.noteRate, s.seconds = s.heard*kept, s.noteRate*kept*flag(s.noteRate > 1e-6), 0
	return s.music.appendTo(x, kept)
}
