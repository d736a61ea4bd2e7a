package sdk

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
)

// Open loads the plugin's model with the user's options, as the host does.
func (p *Plugin) Open(given Options) (*Model, error) {
	options, err := p.Resolve(given)
	if err != nil {
		return nil, err
	}
	model, err := p.Load(options)
	if err != nil {
		return nil, err
	}
	if model == nil || model.Start == nil {
		return nil, errors.New("its Load returned no model with a Start function")
	}
	return model, nil
}

// Run drives one listener on behalf of the host.
type Run struct {
	model    *Model
	session  Session
	listener Listener
}

// NewRun prepares a session. The listener starts with the first frame.
func (m *Model) NewRun(session Session) *Run { return &Run{model: m, session: session} }

// Hear passes on a frame. A panic becomes an error, so it ends this piece alone.
func (r *Run) Hear(frame *Frame) (answers *Answers, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			answers, err = nil, fmt.Errorf("panic: %v%s", cause, panicSite())
		}
	}()
	if r.listener == nil {
		r.listener = r.model.Start(r.session)
	}
	answers = &Answers{session: r.session}
	if err := r.listener.Hear(frame, answers); err != nil {
		return nil, err
	}
	if err := applyChanges(r.listener, frame.Changes, answers); err != nil {
		return nil, err
	}
	if !r.session.Timeline {
		answers.Timeline = nil
	}
	return answers, nil
}

// panicSite names the line that panicked, when called by a deferred function.
func panicSite() string {
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf(" (%s:%d)", frame.File, frame.Line)
		}
	}
	return ""
}
