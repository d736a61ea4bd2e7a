package engine

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

// Update is a report from one plugin in live play.
type Update struct {
	Plugin *Plugin
	Report
	Time      float64       // the plugin has heard everything up to here
	Latency   time.Duration // from the oldest input that these answers cover
	Err       error         // the plugin failed, and will be restarted
	Recovered bool          // these are its first answers since it failed
}

// LiveOptions say how to run a live session.
type LiveOptions struct {
	Medium features.Medium
	// OnUpdate is called for every frame that a plugin answers, one call at a
	// time. It holds up the plugins, so a view should only queue the update.
	OnUpdate func(Update)
	// OnEvents, if set, gets the events with their times, after the plugins. It must not block or keep the slice.
	OnEvents func([]music.Event)
	// OnSound, if set, gets the samples in the same way.
	OnSound func([]float32)
	// OnReset, if set, gets the time of each Reset, in order with the events. It must not block.
	OnReset func(time float64)
	// OnChange, if set, gets each call of Set in the same way.
	OnChange func(Change)
	// Lockstep makes Feed wait for each plugin in turn, so that a run is repeatable.
	Lockstep bool
}

// Live is a session in which plugins answer as the music arrives. Its methods
// are safe for concurrent use, and only End waits for a plugin.
type Live struct {
	engine   *Engine
	options  LiveOptions
	workers  []*worker
	working  sync.WaitGroup
	updating sync.Mutex
	started  time.Time

	mu       sync.Mutex
	pipeline *features.Pipeline
	now      float64 // of the last block
	struck   bool    // a key went down in the last block
	origin   float64 // of the last reset; plugins count from there
	samples  int
	shifted  []music.Event
	ended    bool
	resumed  chan struct{} // nil unless paused
}

// Live begins a session. It lasts until End, or until ctx is cancelled, which drops unanswered input.
func (e *Engine) Live(ctx context.Context, options LiveOptions) (*Live, error) {
	l := &Live{engine: e, options: options, started: time.Now()}
	g, err := e.graph(options.Medium)
	if err != nil {
		return nil, err
	}
	for _, n := range g.nodes {
		if n.err != nil {
			return nil, n.err
		}
		w := newWorker(ctx, n, options.Medium, l.update)
		for _, need := range n.needs {
			w.subscribe(l.workers[need.from.index], need)
		}
		if !options.Lockstep {
			w.done = make(chan struct{})
		}
		l.workers = append(l.workers, w)
	}
	l.restart()
	if !options.Lockstep {
		for _, w := range l.workers {
			l.working.Go(w.run)
		}
	}
	return l, nil
}

func (l *Live) update(u Update) {
	l.updating.Lock()
	defer l.updating.Unlock()
	l.options.OnUpdate(u)
}

// Reset makes the features and the plugins forget all that was played. Time runs on.
func (l *Live) Reset() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended {
		return
	}
	earlier := l.pipeline
	l.restart()
	l.pipeline.KeepBends(earlier)
	if l.options.OnReset != nil {
		l.options.OnReset(l.now)
	}
}

func (l *Live) restart() {
	l.origin, l.pipeline = l.now, features.NewPipeline(l.engine.Settings)
	for _, w := range l.workers {
		w.reset(w.plugin.request(l.pipeline, l.options.Medium), l.origin)
	}
}

// Resolution is the step in seconds of the times that Play gives. As a power
// of two, it lets a MIDI file hold them exactly.
const Resolution = 1.0 / 8192

// Play gives events that happen now, and sets their times. Only keys struck
// from low to high share a time, since a file keeps no other order within an instant.
func (l *Live) Play(events ...music.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := max(math.Floor(time.Since(l.started).Seconds()/Resolution)*Resolution, l.now+Resolution)
	for i := range events {
		if i > 0 && !rises(&events[i-1], &events[i]) {
			now += Resolution
		}
		events[i].Time = now
	}
	l.feed(features.Block{Time: now, Events: events})
}

func rises(from, to *music.Event) bool {
	return from.Kind == music.NoteOn && to.Kind == music.NoteOn && from.Number < to.Number
}

// Time returns how many seconds the session has heard.
func (l *Live) Time() float64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.now
}

// tickSeconds is how often time moves on when nothing is played.
const tickSeconds = 0.05

// KeepTime moves the clock on between calls of Play, until ctx is cancelled.
func (l *Live) KeepTime(ctx context.Context) {
	ticker := time.NewTicker(time.Duration(tickSeconds * float64(time.Second)))
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			l.Play()
		case <-ctx.Done():
			return
		}
	}
}

// Sound gives the next samples, which are their own clock. The source is optional, as in [features.Block].
func (l *Live) Sound(samples []float32, source audio.Sound) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.samples += len(samples)
	l.feed(features.Block{Time: float64(l.samples) / music.SampleRate, Samples: samples, Source: source})
}

// Feed gives a block that has its own times, later than those of the block before.
func (l *Live) Feed(block features.Block) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.feed(block)
}

// End ends the session, and waits for the plugins' last answers and summaries.
func (l *Live) End() {
	l.mu.Lock()
	end := l.now
	if l.struck { // the end releases keys, and one instant must not be split over two frames
		end += Resolution
	}
	l.feed(features.Block{Time: end, End: true})
	l.mu.Unlock()
	l.working.Wait()
}

func (l *Live) feed(block features.Block) {
	if l.ended {
		return
	}
	arrived, events := time.Now(), block.Events
	l.now, l.ended = block.Time, block.End
	l.struck = slices.ContainsFunc(events, func(e music.Event) bool { return e.Kind == music.NoteOn })
	l.shifted = append(l.shifted[:0], events...)
	for i := range l.shifted {
		l.shifted[i].Time -= l.origin
	}
	block.Time, block.Events, block.Grid, block.Arrangement = block.Time-l.origin, l.shifted, nil, nil
	l.pipeline.Feed(&block)
	// A subscriber gets the block first, so that no answer to it comes before the block itself.
	for _, subscribes := range []bool{true, false} {
		for _, w := range l.workers {
			if len(w.suppliers) > 0 == subscribes {
				w.offer(&block, arrived)
			}
		}
	}
	if len(events) > 0 && l.options.OnEvents != nil {
		l.options.OnEvents(events)
	}
	if len(block.Samples) > 0 && l.options.OnSound != nil {
		l.options.OnSound(block.Samples)
	}
	l.catchUp()
}

// catchUp waits for each plugin in turn, in lockstep.
func (l *Live) catchUp() {
	if l.options.Lockstep {
		for _, w := range l.workers {
			w.catchUp()
		}
	}
}
