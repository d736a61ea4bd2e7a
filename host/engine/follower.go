package engine

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
)

const (
	recentSeconds = 30  // how much a restarted plugin is told again
	quietSeconds  = 0.1 // between empty frames, for a plugin that answers at once
	slowestFrames = 1.0 // seconds between frames, whatever the cadence
	firstBackOff  = 50 * time.Millisecond
	lastBackOff   = 5 * time.Second
	steadyAfter   = 10 * time.Second // of good behaviour, which ends the back-off
)

// follower keeps one plugin up with live play. The player only ever appends to
// its queue, so the frames of a plugin that lags merge.
type follower struct {
	ctx     context.Context
	plugin  *Plugin
	medium  features.Medium
	cadence features.Cadence
	update  func(Update)
	wake    chan struct{}

	mu     sync.Mutex
	source []*features.Series // the pipeline's rows of the present block
	queue  take
	lastAt float64 // when a frame last became due

	// Only the goroutine that talks to the plugin uses these.
	session  *session
	frame    take // under way, or failed and to be sent again
	recent   take // answered
	failures int  // in a row
	failedAt time.Time
	backOff  time.Duration
}

// take is some of the input since a reset.
type take struct {
	sdk.Frame
	resets  int
	origin  float64
	due     bool
	arrived time.Time
}

func (t *take) extend(series []*features.Series) {
	for len(t.Features) < len(series) {
		t.Features = append(t.Features, &features.Series{})
	}
	for i, s := range series {
		t.Features[i].Extend(s)
	}
}

func (t *take) dropBefore(time float64) {
	for _, s := range t.Features {
		s.DropBefore(time)
	}
}

func (t *take) clear() {
	for _, s := range t.Features {
		s.Clear()
	}
	t.due = false
}

func newFollower(ctx context.Context, p *Plugin, medium features.Medium, update func(Update)) *follower {
	return &follower{ctx: ctx, plugin: p, medium: medium, cadence: p.Spec.Input(medium).Cadence, update: update, wake: make(chan struct{}, 1)}
}

func (f *follower) reset(source []*features.Series, origin float64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.source, f.lastAt = source, 0
	f.queue = take{resets: f.queue.resets + 1, origin: origin}
}

// offer queues the rows of a block.
func (f *follower) offer(block *features.Block, arrived time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.queue.extend(f.source)
	f.queue.Time, f.queue.End = block.Time, block.End
	if !f.isDue(block) {
		return
	}
	f.lastAt = block.Time
	if !f.queue.due {
		f.queue.due, f.queue.arrived = true, arrived
	}
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

func (f *follower) isDue(block *features.Block) bool {
	waited := block.Time - f.lastAt
	switch every := f.cadence.Every; {
	case block.End || waited >= slowestFrames:
		return true
	case every > 0 && len(block.Events) > 0 && waited < every+tickSeconds:
		return false // the next tick will do, and leaves the cores to the plugins that answer this key
	case every > 0:
		return math.Floor(block.Time/every) > math.Floor(f.lastAt/every)
	case f.cadence.AtEnd:
		return false
	}
	return waited >= quietSeconds || slices.ContainsFunc(f.source, func(s *features.Series) bool { return s.Len() > 0 })
}

// follow sends frames as they become due, until the session ends.
func (f *follower) follow() {
	defer f.hangUp()
	for {
		select {
		case <-f.wake:
		case <-f.ctx.Done():
			return
		}
		for !f.step() && !f.givenUp() {
			select {
			case <-time.After(f.backOff):
			case <-f.ctx.Done():
				return
			}
		}
		if f.frame.End {
			return
		}
	}
}

// givenUp reports whether to stop trying: the end of a session does not wait for ever.
func (f *follower) givenUp() bool {
	return f.frame.End && f.failures > maxRetries || f.ctx.Err() != nil
}

// catchUp sends what is due on the caller's goroutine. A plugin that keeps failing is left behind.
func (f *follower) catchUp() {
	for f.failures <= maxRetries && f.ctx.Err() == nil {
		if f.step() {
			return
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.queue.clear()
}

// step sends the queue to the plugin if it is due, and reports whether all went well.
func (f *follower) step() bool {
	if !f.collect() {
		return true
	}
	var report Report
	err := f.send(&report)
	if f.ctx.Err() != nil {
		return false
	} else if err != nil {
		f.fail(err)
		return false
	}
	for i := range report.Timeline {
		p := &report.Timeline[i]
		if p.Time += f.frame.origin; p.End > 0 {
			p.End += f.frame.origin
		}
	}
	f.update(Update{
		Plugin: f.plugin, Report: report, Time: f.frame.Time + f.frame.origin,
		Latency: time.Since(f.frame.arrived), Recovered: f.failures > 0,
	})
	f.failures = 0
	f.recent.extend(f.frame.Features)
	f.recent.Time, f.recent.due = f.frame.Time, true
	f.recent.dropBefore(f.frame.Time - recentSeconds)
	f.frame.clear()
	return true
}

// collect moves the queue to the frame, and reports whether that is due.
func (f *follower) collect() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.queue.resets != f.frame.resets {
		f.hangUp()
		f.frame, f.recent = take{resets: f.queue.resets, origin: f.queue.origin}, take{}
	}
	if f.queue.due {
		if !f.frame.due {
			f.frame.due, f.frame.arrived = true, f.queue.arrived
		}
		f.frame.extend(f.queue.Features)
		f.frame.Time, f.frame.End = f.queue.Time, f.queue.End
		f.queue.clear()
	}
	return f.frame.due
}

// send exchanges the frame. A new session first hears the recent past, and its answers to that are dropped.
func (f *follower) send(report *Report) (err error) {
	if f.session == nil {
		if f.session, err = f.plugin.open(sdk.Session{Medium: f.medium, Live: true, Timeline: true}); err != nil {
			return err
		}
		if f.recent.due {
			if err := f.session.exchange(f.ctx, &f.recent.Frame, &Report{}); err != nil {
				return err
			}
		}
	}
	return f.session.exchange(f.ctx, &f.frame.Frame, report)
}

func (f *follower) fail(err error) {
	f.hangUp()
	if time.Since(f.failedAt) > steadyAfter+f.backOff {
		f.backOff = 0
	}
	f.failures++
	f.failedAt, f.backOff = time.Now(), min(max(2*f.backOff, firstBackOff), lastBackOff)
	if f.failures > maxRetries {
		// The input itself seems to break the plugin, so go on without it.
		f.recent = take{}
		f.frame.dropBefore(math.Inf(1))
	}
	f.update(Update{Plugin: f.plugin, Err: err})
}

func (f *follower) hangUp() {
	if f.session != nil {
		f.session.line.Close()
		f.session = nil
	}
}
