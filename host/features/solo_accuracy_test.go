package features

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"testing"
)

// alignedF0 returns a row for every 10 ms from the clip's start.
func alignedF0(t testing.TB, c clip) (rows []F0Row) {
	series := extractAudio(t, c.samples, F0)
	for i := int(F0Delay*F0Rate) - 1; i < series.Len(); i++ {
		rows = append(rows, F0At(series, i))
	}
	return rows
}

// f0Scores counts frames as mir_eval's melody measures do. A pitch is right within 50 cents.
type f0Scores struct{ frames, sung, rightPitch, rightAndVoiced, rightRest int }

func (s *f0Scores) add(c clip, rows []F0Row) {
	for i, want := range c.f0[:min(len(c.f0), int(c.seconds()*F0Rate))] {
		var row F0Row
		if i < len(rows) {
			row = rows[i]
		}
		right := want > 0 && abs(row.Pitch-want) < 0.5
		s.frames += int(flag(want != unknownPitch))
		s.sung += int(flag(want > 0))
		s.rightPitch += int(flag(right))
		s.rightAndVoiced += int(flag(right && row.Voiced))
		s.rightRest += int(flag(want == 0 && !row.Voiced))
	}
}

func (s *f0Scores) pitch() float64   { return ratio(s.rightPitch, s.sung) }
func (s *f0Scores) overall() float64 { return ratio(s.rightAndVoiced+s.rightRest, s.frames) }

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// inRooms yields each clip with reverberation, noise and a poor microphone.
func inRooms(clips iter.Seq[clip]) iter.Seq[clip] {
	return func(yield func(clip) bool) {
		random := newRandom()
		for c := range clips {
			if !yield(c.inRoom(random)) {
				return
			}
		}
	}
}

// excerpts yields five stretches of 8 seconds from each clip.
func excerpts(clips iter.Seq[clip]) iter.Seq[clip] {
	return func(yield func(clip) bool) {
		random := newRandom()
		for c := range clips {
			for range 5 {
				if !yield(c.excerpt(8, random)) {
					return
				}
			}
		}
	}
}

// A soloTask is a source of clips, and the least score that it must have on valid.
type soloTask struct {
	name  string
	clips iter.Seq[clip]
	floor float64
}

// generatedClips is how many clips of each generated source are measured.
func generatedClips() int {
	if *splitFlag == "" {
		return 10
	}
	return 40
}

func TestF0Accuracy(t *testing.T) {
	if *fitFlag {
		fitF0(t)
	}
	split, limit := measured()
	voices := slices.Values(slices.Collect(recordings(t, "recordings", "voice", split, SoloSound, limit)))
	for _, task := range []soloTask{
		{"voice", voices, 0.88},
		{"voice in rooms", inRooms(voices), 0.8},
		{"instruments", played(t, split, generatedClips(), 0), 0.85},
	} {
		var s f0Scores
		for c := range task.clips {
			s.add(c, alignedF0(t, c))
		}
		t.Logf("%-15s within 50 cents %.3f (and called voiced %.3f), with voicing %.3f",
			task.name, s.pitch(), ratio(s.rightAndVoiced, s.sung), s.overall())
		if *splitFlag == "" && min(s.pitch(), s.overall()) < task.floor {
			t.Errorf("want at least %.2f", task.floor)
		}
	}
}

// noteScores matches notes one to one, by a pitch within 50 cents and by their onsets.
type noteScores struct {
	strict, loose, onsets matchCounts // within 50 ms; within 100 ms; the same at any pitch
	unchanged, notes      int         // notes whose first row had the final pitch
	delay                 float64     // the sum of the first rows' delays
}

func (s *noteScores) add(c clip, rows *Series) {
	var found []SoloNote
	for i := 0; i < rows.Len(); i += 2 {
		first, last := SoloNoteAt(rows, i), SoloNoteAt(rows, i+1)
		found = append(found, last)
		s.unchanged += int(flag(first.Pitch == last.Pitch))
		s.notes, s.delay = s.notes+1, s.delay+rows.Times[i]-first.Start
	}
	match := func(seconds float64, semitones float32) matchCounts {
		unused := slices.Clone(found)
		for _, want := range c.notes {
			if i := slices.IndexFunc(unused, func(n SoloNote) bool {
				return math.Abs(n.Start-want.Start) <= seconds && abs(n.Measured-want.Measured) <= semitones
			}); i >= 0 {
				unused = slices.Delete(unused, i, i+1)
			}
		}
		return matchCounts{len(found) - len(unused), len(found), len(c.notes)}
	}
	s.strict.add(match(0.05, 0.5))
	s.loose.add(match(0.1, 0.5))
	s.onsets.add(match(0.1, 128))
}

func (s *noteScores) String() string {
	return fmt.Sprintf("F %.3f at 50 ms, %.3f at 100 ms (precision %.3f, recall %.3f), %.3f at any pitch; "+
		"first rows after %.2f s, %.3f with the final pitch", s.strict.f(), s.loose.f(), s.loose.precision(),
		s.loose.recall(), s.onsets.f(), s.delay/float64(s.notes), ratio(s.unchanged, s.notes))
}

func TestSoloNoteAccuracy(t *testing.T) {
	if *fitFlag {
		fitOnsets(t)
	}
	split, limit := measured()
	for _, task := range []soloTask{
		{"voice", recordings(t, "recordings", "voice", split, SoloSound, limit), 0},
		{"guitar-solo", recordings(t, "recordings", "guitar-solo", split, SoloSound, limit), 0.6},
		{"synthetic voice", inRooms(sung(t, split, generatedClips())), 0.78},
		{"instruments", inRooms(played(t, split, generatedClips(), 0)), 0.9},
	} {
		var s noteScores
		for c := range task.clips {
			if c.notes != nil {
				s.add(c, extractAudio(t, c.samples, SoloNotes))
			}
		}
		if s.loose.wanted > 0 {
			t.Logf("%-15s %v", task.name, &s)
		}
		if *splitFlag == "" && s.loose.f() < task.floor {
			t.Errorf("%s: want an F-measure of at least %.2f", task.name, task.floor)
		}
	}
}

func TestDuetAccuracy(t *testing.T) {
	if *fitFlag {
		fitDuets(t)
	}
	split, _ := measured()
	var kinds [NoiseSound + 1]int
	for c := range duets(t, split, generatedClips()) {
		var summary SoundSummary
		summary.Add(extractAudio(t, c.samples, SoundKinds))
		kinds[summary.Kind()]++
	}
	t.Logf("unclear, solo, polyphonic, speech, noise %v", kinds)
	if *splitFlag == "" && kinds[SoloSound] > 1 {
		t.Error("want at most one solo")
	}
}

// soundTasks gives for each source the least share of its clips that must be rightly taken or refused as a solo.
func soundTasks(t *testing.T, split string, limit, count int) []soloTask {
	recorded := func(source string, kind SoundKind) iter.Seq[clip] {
		return recordings(t, "recordings", source, split, kind, limit)
	}
	return []soloTask{
		{"voice", recorded("voice", SoloSound), 1},
		{"guitar-solo", recorded("guitar-solo", SoloSound), 1},
		{"synthetic voice", inRooms(sung(t, split, count)), 0.9},
		{"instruments", inRooms(played(t, split, count, 0)), 0.9},
		{"guitar chords", recorded("guitar", PolyphonicSound), 1},
		{"band", recorded("band", PolyphonicSound), 1},
		{"song", recorded("song", PolyphonicSound), 1},
		{"DEAM", recordings(t, "emotion/audio", "deam", split, PolyphonicSound, count), 0.9},
		{"rendered piano", ensembles(t, chordData, split, count/2, "pop909", "asap"), 0.8},
		{"rendered chords", strummed(t, split, count/2), 0.8},
		{"speech", recorded("speech", SpeechSound), 1},
		{"noise", recorded("noise", NoiseSound), 0.95},
		{"synthetic noise", inRooms(generated("noise", split, count, pitchedNoise)), 0.9},
	}
}

func TestSoundKindAccuracy(t *testing.T) {
	if *fitFlag {
		fitSoundKinds(t)
	}
	split, limit := measured()
	tasks := soundTasks(t, split, limit, generatedClips())
	for _, whole := range tasks[:2] {
		tasks = append(tasks, soloTask{whole.name + ", 8 s", inRooms(excerpts(whole.clips)), 0.5})
	}
	for _, task := range tasks {
		var kinds [NoiseSound + 1]int
		var clips, right, everSolo, rows, soloRows, mostlyMusic, everMusic, musicRows int
		for c := range task.clips {
			series := extractAudio(t, c.samples, SoundKinds)
			var summary SoundSummary
			summary.Add(series)
			kinds[summary.Kind()]++
			clips, right = clips+1, right+int(flag((summary.Kind() == SoloSound) == (c.kind == SoloSound)))
			before, musicBefore := soloRows, musicRows
			var detector MusicDetector
			for i := range series.Len() {
				detector.Add(series, i)
				musicRows += int(flag(detector.IsMusic))
				rows, soloRows = rows+1, soloRows+int(flag(SoundKindAt(series, i) == SoloSound))
			}
			everSolo += int(flag(soloRows > before))
			everMusic += int(flag(musicRows > musicBefore))
			mostlyMusic += int(flag(detector.MostlyMusic()))
		}
		t.Logf("%-15s %3d clips: %d mostly music; live, %d ever music, in %.3f of rows",
			task.name, clips, mostlyMusic, everMusic, ratio(musicRows, rows))
		t.Logf("%-15s %3d clips: unclear, solo, polyphonic, speech, noise %v; live, %d ever a solo, in %.3f of rows",
			task.name, clips, kinds, everSolo, ratio(soloRows, rows))
		if *splitFlag == "" && ratio(right, clips) < task.floor {
			t.Errorf("want at least %.2f right", task.floor)
		}
	}
}
