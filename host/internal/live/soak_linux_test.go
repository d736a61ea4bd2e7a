package live

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/internal/record"
	"github.com/tutti-midi/tutti/host/internal/supervisor"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/internal/testenv"
)

var soakTime = flag.Duration("soak", 8*time.Minute, "how much playing TestSoak simulates")

const (
	soakStages   = 8
	blocksPerSec = 10
	notesABlock  = 3 // 30 a second

	// How far memory may rise after the first half: what a garbage collector's cycle explains.
	pluginSlackKB, hostSlackKB = 4096, 512
)

// improviser plays without a rest, with the pedal, on a scale that moves.
type improviser struct {
	random *rand.Rand
	held   []uint8
}

func (p *improviser) block(n int) features.Block {
	block := features.Block{Time: float64(n+1) / blocksPerSec}
	for i := range notesABlock {
		time := (float64(n) + (float64(i)+0.1+0.8*p.random.Float64())/notesABlock) / blocksPerSec
		if len(p.held) == 6 {
			block.Events, p.held = append(block.Events,
				music.Event{Time: time, Kind: music.NoteOff, Number: p.held[0]}), p.held[1:]
		}
		pitch := uint8(36 + n/300*7%12 + 12*p.random.IntN(4) + []int{0, 2, 4, 5, 7, 9, 11}[p.random.IntN(7)])
		p.held = append(p.held, pitch)
		block.Events = append(block.Events, music.Event{
			Time: time, Kind: music.NoteOn, Number: pitch, Value: uint8(40 + p.random.IntN(70)),
		})
	}
	if n%20 < 2 {
		block.Events = append(block.Events, music.Event{
			Time: block.Time, Kind: music.Control, Number: music.Sustain, Value: uint8(n % 20 * 127),
		})
	}
	return block
}

// privateKB returns the memory of the process that runs an executable, but for its code.
func privateKB(t *testing.T, path string) int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", fake.Running(path)[0]))
	if err != nil {
		t.Fatal(err)
	}
	size, _ := strconv.Atoi(string(regexp.MustCompile(`RssAnon:\s*(\d+)`).FindSubmatch(status)[1]))
	return size
}

type updateSink struct {
	Discard
	on func(engine.Update)
}

func (s updateSink) Update(u engine.Update) { s.on(u) }

// TestSoak plays 30 notes a second through the bundled plugins' processes and into a recording. It
// fails if memory grows, and logs each stage's memory and median time to answer.
func TestSoak(t *testing.T) {
	t.Setenv("GOGC", "25") // so that garbage, which may grow as large as a plugin's weights, is not taken for a leak
	folder := t.TempDir()  // of links, by which to tell these processes from other tests'
	for _, instance := range supervisor.Discover([]string{testenv.Bin(t)}) {
		if err := os.Symlink(instance.Path, filepath.Join(folder, "tutti-"+instance.Name)); err != nil {
			t.Fatal(err)
		}
	}
	plugins, failures := supervisor.DefaultConfig.LaunchAll(t.Context(), supervisor.Discover([]string{folder}))
	if err := errors.Join(failures...); err != nil {
		t.Fatal(err)
	}
	e := engine.New(plugins...)
	defer e.Close()
	recording, err := record.Claim(filepath.Join(folder, "take.mid"), false)
	if err != nil {
		t.Fatal(err)
	}
	defer recording.Release()

	latencies, since := map[string][]time.Duration{}, time.Now()
	source, outputs := &Source{Medium: features.MIDI, Lockstep: true}, Outputs{Recording: recording}
	live, err := Start(t.Context(), e, source, outputs, updateSink{on: func(u engine.Update) {
		if u.Err != nil {
			t.Error(u.Err)
		}
		// In lockstep, each plugin begins when the one before has answered.
		latencies[u.Plugin.Name], since = append(latencies[u.Plugin.Name], time.Since(since)), time.Now()
	}})
	if err != nil {
		t.Fatal(err)
	}
	player, blocks := improviser{random: rand.New(rand.NewPCG(1, 2))}, int(soakTime.Seconds())*blocksPerSec/soakStages
	memory, medians := map[string][]int{}, map[string][]int64{}
	for stage := range soakStages {
		for n := range blocks {
			since = time.Now()
			live.Feed(player.block(stage*blocks + n))
		}
		for name, times := range latencies {
			slices.Sort(times)
			medians[name] = append(medians[name], times[len(times)/2].Microseconds())
			memory[name] = append(memory[name], privateKB(t, filepath.Join(folder, "tutti-"+name)))
		}
		clear(latencies)
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // empties the pools
		runtime.ReadMemStats(&stats)
		memory[""] = append(memory[""], int(stats.HeapAlloc>>10))
	}
	live.End()
	if err := live.Close(); err != nil {
		t.Fatal(err)
	}
	if file, err := midifile.ReadFile(recording.Name()); err != nil ||
		len(file.Notes) != soakStages*blocks*notesABlock {
		t.Error("the take lacks notes")
	}
	for name, sizes := range memory {
		slack := pluginSlackKB
		if name == "" {
			slack = hostSlackKB
		}
		t.Logf("%-8s KB %5d  µs %4d", cmp.Or(name, "host"), sizes, medians[name])
		if sizes[soakStages-1] > slices.Max(sizes[:soakStages/2])+slack {
			t.Errorf("%s grows", cmp.Or(name, "the host"))
		}
	}
}
