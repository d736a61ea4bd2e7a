package features

// Each accuracy test of the solo features fits its own part of solo_model.json with -fit. Run them in the file's order,
// since each part takes the rows of those before it.

import (
	"bytes"
	"encoding/json"
	"iter"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

func saveSoloModel() {
	text := bytes.ReplaceAll(must(json.Marshal(shippedSoloModel())), []byte("],"), []byte("],\n"))
	must(0, os.WriteFile("solo_model.json", append(text, '\n'), 0o644))
}

const everyClip = math.MaxInt

// f0Frames returns a frame for every 10 ms from the clip's start.
func f0Frames(c clip) (frames []f0Frame) {
	newCandidateFinder().feed(c.samples, func(_ float64, f *f0Frame) { frames = append(frames, *f) })
	return frames[F0Delay*F0Rate-decoderLag-1:]
}

// f0Examples makes examples of one frame in every few. Where no candidate is near the pitch, any is right.
func f0Examples(c clip, every int) (examples []example) {
	frames := f0Frames(c)
	for i := 0; i < min(len(frames), len(c.f0)); i += every {
		if c.f0[i] == unknownPitch || frames[i].count == 0 {
			continue
		}
		e := example{weight: 1}
		for _, candidate := range frames[i].candidates[:frames[i].count] {
			e.inputs = append(e.inputs, slices.Clone(candidate.inputs[:]))
			e.right = append(e.right, abs(candidate.pitch-c.f0[i]) < 0.7)
		}
		if c.f0[i] > 0 && !slices.Contains(e.right, true) {
			e.right = slices.Repeat([]bool{true}, len(e.right))
		}
		e.right = append(e.right, c.f0[i] == 0)
		examples = append(examples, e)
	}
	return examples
}

func fitF0(t *testing.T) {
	random, model := newRandom(), &shippedSoloModel().F0
	var examples []example
	voices := slices.Collect(recordings(t, "recordings", "voice", "train", SoloSound, everyClip))
	for _, c := range voices {
		examples = append(examples, slices.Repeat(f0Examples(c, 1), 2)...)
		for range 10 {
			examples = append(examples, f0Examples(c.faster(uniform(random, -7, 9)).inRoom(random), 2)...)
			examples = append(examples, f0Examples(c.faster(uniform(random, -3, 15)).resonant(random), 2)...)
		}
	}
	for _, source := range []iter.Seq[clip]{sung(t, "train", 80), played(t, "train", 240, 0)} {
		for c := range source {
			examples = append(examples, f0Examples(c.inRoom(random), 3)...)
		}
	}
	for range 1000 {
		examples = append(examples, f0Examples(steadyTone(random).inRoom(random), 5)...)
	}
	for range 20 {
		c := clip{samples: colouredNoise(1<<16, random), f0: make([]float32, 300)}
		examples = append(examples, f0Examples(c.inRoom(random), 1)...)
	}
	model.Candidate = train(examples, 16, 35000, 0.01, 0.03, random)

	// The decoder is fitted to the voices of train and valid, as they are and in rooms, and to instruments.
	voices = slices.AppendSeq(voices, recordings(t, "recordings", "voice", "valid", SoloSound, everyClip))
	clips := slices.Concat(voices, slices.Collect(played(t, "train", 15, 0)))
	for _, c := range voices {
		clips = append(clips, c.inRoom(random))
	}
	scored := make([][]scoredFrame, len(clips))
	for i, c := range clips {
		for _, frame := range f0Frames(c) {
			scored[i] = append(scored[i], model.score(&frame))
		}
	}
	score := func() float64 {
		var scores f0Scores
		for i, c := range clips {
			decoder, rows := f0Decoder{model: model}, make([]F0Row, len(scored[i]))
			for j, frame := range scored[i] {
				rows[j] = decoder.push(frame)
			}
			scores.add(c, rows[decoderLag:])
		}
		return scores.pitch() + scores.overall()
	}
	model.SemitoneCost, model.JumpCost, model.Smoothing, model.VoicingBias = 1.5, 20, 0.5, 0.2
	coordinateAscent([]*float64{&model.SemitoneCost, &model.JumpCost, &model.Smoothing, &model.VoicingBias}, scaleBy,
		score)
	saveSoloModel()
}

// onsetExamples labels each note's first voiced frame, and those beside it. An instrument's note begins only once it
// is louder than the note before.
func onsetExamples(t *testing.T, c clip, isPlayed bool, keep func() bool) (examples []example) {
	rows := alignedF0(t, c)
	distances := slices.Repeat([]int{math.MaxInt}, len(rows))
	for _, n := range c.notes {
		start := int(n.Start*F0Rate + 0.5)
		found := slices.IndexFunc(rows[min(start, len(rows)):min(start+10, len(rows))], func(row F0Row) bool {
			return row.Voiced && (!isPlayed || abs(row.Pitch-n.Measured) < 0.5)
		})
		for i := max(start-5, 0); i < min(start+15, len(rows)); i++ {
			distance := max(i-start-found, start+found-i)
			if found < 0 {
				distance = 3 // not learnt from
			}
			distances[i] = min(distances[i], distance)
		}
	}
	context := newOnsetContext()
	var x [onsetInputCount]float32
	for i, row := range rows {
		context.push(row)
		if frame := i - onsetFuture; frame >= 0 && context.at(0).Voiced {
			if d := distances[frame]; d <= 1 || d > 3 && keep() {
				examples = append(examples, binaryExample(context.inputs(&x), d <= 1, 1))
			}
		}
	}
	return examples
}

func fitOnsets(t *testing.T) {
	random, model := newRandom(), &shippedSoloModel().Onset
	keep := func() bool { return random.IntN(3) == 0 }
	var examples []example
	for c := range sung(t, "train", 500) {
		examples = append(examples, onsetExamples(t, c.inRoom(random), false, keep)...)
	}
	for c := range played(t, "train", 240, 0) {
		examples = append(examples, onsetExamples(t, c.inRoom(random), true, keep)...)
	}
	model.Frame = train(examples, 32, 35000, 0.03, 0.07, random)

	clips := slices.Concat(slices.Collect(sung(t, "valid", 30)), slices.Collect(played(t, "valid", 20, 0)),
		slices.Collect(recordings(t, "recordings", "guitar-solo", "valid", SoloSound, everyClip)))
	var rows []*Series
	for _, c := range clips {
		rows = append(rows, extractAudio(t, c.inRoom(random).samples, F0))
	}
	model.Threshold = 1
	coordinateAscent([]*float64{&model.Threshold}, shiftBy, func() float64 {
		var scores noteScores
		for i, c := range clips {
			notes := &Series{Width: len(soloNotesFeature.Columns)}
			soloNotesFeature.stream(Settings{}).extract(&Block{End: true, Time: c.seconds()}, rows[i:], notes)
			scores.add(c, notes)
		}
		return scores.loose.f()
	})
	saveSoloModel()
}

func soundInputs(c clip) (inputs [][]float32) {
	reader := newSoundReader(math.MaxInt) // a clip is short, and of one kind
	needs := must(Extract(Block{Samples: c.samples}, F0, Semitones, SoloNotes))
	reader.read(needs, func(_ float64, x []float32, _ float32) { inputs = append(inputs, slices.Clone(x)) })
	return inputs
}

// A soundSource gives a number of augmented excerpts of each clip, and has a share of the loss.
type soundSource struct {
	clips         iter.Seq[clip]
	copies, share int
	transposition float64
}

func (source soundSource) rows(random *rand.Rand) (rows [][]float32, kind SoundKind) {
	for c := range source.clips {
		for range source.copies {
			changed := c.excerpt(8, random).faster(source.transposition * uniform(random, -1, 1))
			if random.IntN(5) == 0 {
				changed = changed.resonant(random)
			}
			if random.IntN(5) > 0 {
				changed = changed.inRoom(random)
			}
			rows = append(rows, soundInputs(changed)...)
		}
		kind = c.kind
	}
	return rows, kind
}

func soloSources(t *testing.T, voices []clip, random *rand.Rand) []soundSource {
	guitars := func(yield func(clip) bool) { // whose other strings sound in sympathy, and whose frets scrape
		for c := range played(t, "train", 240, 1) {
			if c.program < 24 || c.program > 27 {
				continue
			}
			for range 3 {
				echo := slices.Concat(make([]float32, 4000+random.IntN(12000)), c.samples)
				scrapes := colouredNoise(len(c.samples), random)
				for burst := range slices.Chunk(scrapes, 700) {
					if random.IntN(10) > 0 {
						clear(burst)
					}
				}
				if !yield(c.with(echo, uniform(random, -22, -7)).with(scrapes, uniform(random, -30, -12))) {
					return
				}
			}
		}
	}
	return []soundSource{
		{slices.Values(voices), 50, 22, 10},
		{sung(t, "train", 160), 1, 10, 0},
		{played(t, "train", 240, 1), 1, 15, 0.5},
		{guitars, 1, 7, 3},
	}
}

func fitDuets(t *testing.T) {
	random := newRandom()
	voices := slices.Collect(recordings(t, "recordings", "voice", "train", SoloSound, everyClip))
	var examples []example
	for _, source := range append(soloSources(t, voices, random), soundSource{duets(t, "train", 120), 2, 10, 1}) {
		rows, kind := source.rows(random)
		for range 1000 * source.share {
			examples = append(examples, binaryExample(pick(random, rows), kind != SoloSound, 1))
		}
	}
	shippedSoloModel().Sound.Duet = train(examples, 24, 8000, 0.1, 0.3, random)
	saveSoloModel()
}

func soundTrainingSet(t *testing.T) (solo, music, speech []example) {
	random := newRandom()
	recorded := func(source string, kind SoundKind) iter.Seq[clip] {
		return recordings(t, "recordings", source, "train", kind, everyClip)
	}
	voices := slices.Collect(recorded("voice", SoloSound))
	accompanied := func(yield func(clip) bool) {
		for c := range strummed(t, "train", 50) {
			c = c.with(pick(random, voices).excerpt(c.seconds(), random).samples, uniform(random, -3, 8))
			if !yield(c) {
				return
			}
		}
	}
	noises := slices.Collect(recorded("noise", NoiseSound))
	mixedNoises := generated("mixed noise", "train", 300, func(random *rand.Rand) clip {
		return pick(random, noises).with(pick(random, noises).samples, uniform(random, -10, 0))
	})
	const forSolos = 15 // the rest only help to tell music from noise
	for i, source := range append(soloSources(t, voices, random), []soundSource{
		{recorded("band", PolyphonicSound), 4, 2, 3},
		{recorded("song", PolyphonicSound), 8, 6, 3},
		{recordings(t, "emotion/audio", "deam", "train", PolyphonicSound, 150), 1, 6, 1},
		{ensembles(t, bandData, "train", 40, "rwc-pop", "mma-jazz", "mma-guitar", "mma-ballad"), 1, 2, 1},
		{ensembles(t, chordData, "train", 40, "pop909", "asap"), 1, 3, 1},
		{strummed(t, "train", 50), 1, 3, 1},
		{accompanied, 1, 3, 2},
		{recorded("speech", SpeechSound), 30, 9, 5},
		{spoken(t, "train", 60), 2, 5, 4},
		{recorded("noise", NoiseSound), 5, 14, 4},
		{generated("noise", "train", 100, pitchedNoise), 1, 3, 0},
		{recordings(t, "emotion/audio", "deam", "train", PolyphonicSound, 700), 2, 30, 1},
		{slices.Values(noises), 5, 6, 8},
		{mixedNoises, 1, 4, 5},
	}...) {
		rows, kind := source.rows(random)
		for range 1000 * source.share {
			x := [][]float32{pick(random, rows)}
			labelled := func(want SoundKind) example { return example{x, []bool{kind == want, kind != want}, 1} }
			if kind != SoloSound {
				music = append(music, labelled(PolyphonicSound))
			}
			x = [][]float32{pitchInputs(x[0])}
			if i < forSolos {
				solo = append(solo, labelled(SoloSound))
			}
			if kind == SpeechSound || kind == NoiseSound {
				speech = append(speech, labelled(SpeechSound))
			}
		}
	}
	return solo, music, speech
}

func fitSoundKinds(t *testing.T) {
	random, model := newRandom(), &shippedSoloModel().Sound
	solo, music, speech := soundTrainingSet(t)
	model.Solo = train(solo, 48, 10000, 0.1, 0.3, random)
	model.Music, model.Speech = train(music, 48, 10000, 0.1, 0.3, random), train(speech, 12, 4000, 0.1, 0.3, random)
	fitSoundRules(t, model, validExcerpts(t))
	saveSoloModel()
}

// A judgedClip is an excerpt with its share of its source.
type judgedClip struct {
	Kind   SoundKind
	Needs  []*Series
	Weight float64
}

func validExcerpts(t *testing.T) (clips []judgedClip) {
	random := newRandom()
	for _, task := range soundTasks(t, "valid", everyClip, 40) {
		first := len(clips)
		for c := range task.clips {
			for i := range min(1+int(c.seconds()/12)*5, 11) {
				c := c.excerpt(10, random)
				if i > 0 {
					c = c.faster(uniform(random, -3, 3)).inRoom(random)
				}
				needs := must(Extract(Block{Samples: c.samples}, F0, Semitones, SoloNotes))
				clips = append(clips, judgedClip{Kind: c.kind, Needs: needs})
			}
		}
		for i := range clips[first:] {
			clips[first+i].Weight = 1 / float64(len(clips)-first)
		}
	}
	return clips
}

// fitSoundRules searches a grid for the rules with the least error on valid, where each source counts the same,
// but speech and noise double. With a bias below -1, a long piece could pass that is mostly something else.
func fitSoundRules(t *testing.T, model *soundModel, clips []judgedClip) {
	rows := make([]Series, len(clips))
	for i, c := range clips {
		rows[i].Width = len(soundKindFeature.Columns)
		soundKindFeature.stream(Settings{}).extract(nil, c.Needs, &rows[i])
	}
	search := func(rule *soundRule, loss func(isSolo bool, rows *Series) float64) {
		searchRule(t, rule, -1, clips, func(i int) float64 { return loss(clips[i].Kind == SoloSound, &rows[i]) })
	}
	search(&model.Whole, func(isSolo bool, rows *Series) float64 {
		var summary SoundSummary
		summary.Add(rows)
		return when(isSolo != (summary.Kind() == SoloSound), 1)
	})
	accepted := func(test changeTest, rows *Series) float64 {
		count := 0
		for _, row := range rows.Rows() {
			test.add(float64(soloLogit(row)), model.Begin, model.End)
			count += int(flag(test.holds))
		}
		return ratio(count, rows.Len())
	}
	// Live, a solo loses the time that it is refused. Another sound loses all if it ever begins one, or the time for
	// which it prolongs one.
	model.Begin, model.End = model.Whole, model.Whole
	search(&model.End, func(isSolo bool, rows *Series) float64 {
		return math.Abs(when(isSolo, 1) - accepted(changeTest{holds: true}, rows))
	})
	search(&model.Begin, func(isSolo bool, rows *Series) float64 {
		share := accepted(changeTest{}, rows)
		return when(isSolo, 1-share) + when(!isSolo && share > 0, 1)
	})
	fitMusicRules(t, &model.AnyMusic, clips, rows)
}

func searchRule(t *testing.T, rule *soundRule, leastBias float64, clips []judgedClip, loss func(clip int) float64) {
	best, least := *rule, math.Inf(1)
	for rule.Bias = leastBias; rule.Bias <= 3; rule.Bias += 0.5 {
		for rule.Evidence = 4; rule.Evidence <= 40; rule.Evidence += 2 {
			sum := 0.0
			for i, c := range clips {
				sum += c.Weight * (1 + when(c.Kind >= SpeechSound, 1)) * loss(i)
			}
			if sum < least {
				best, least = *rule, sum
			}
		}
	}
	*rule = best
	t.Logf("%+v has a loss of %.3f", best, least)
}

// fitMusicRules is the same search for music of any kind. There each clip counts the same.
func fitMusicRules(t *testing.T, rules *musicRules, clips []judgedClip, rows []Series) {
	// follow returns the detector after a clip, and the share of the rows that it took for music.
	follow := func(d MusicDetector, i int) (MusicDetector, float64) {
		count := 0
		for row := range rows[i].Len() {
			d.Add(&rows[i], row)
			count += int(flag(d.IsMusic))
		}
		return d, ratio(count, rows[i].Len())
	}
	for i := range clips {
		clips[i].Weight = 1
	}
	isMusic := func(i int) bool { return clips[i].Kind < SpeechSound }
	rules.Begin, rules.End = soundRule{Evidence: 10}, soundRule{Evidence: 10}
	searchRule(t, &rules.Whole, -3, clips, func(i int) float64 {
		d, _ := follow(MusicDetector{}, i)
		return when(d.MostlyMusic() != isMusic(i), 1+when(isMusic(i), 1))
	})
	searchRule(t, &rules.End, -3, clips, func(i int) float64 {
		_, share := follow(MusicDetector{IsMusic: true, test: changeTest{holds: true}}, i)
		return when(isMusic(i), 1-share) + when(!isMusic(i), share/4)
	})
	searchRule(t, &rules.Begin, -3, clips, func(i int) float64 {
		_, share := follow(MusicDetector{}, i)
		return when(isMusic(i), (1-share+when(share == 0, 1))/2) + when(!isMusic(i) && share > 0, 1)
	})
}
