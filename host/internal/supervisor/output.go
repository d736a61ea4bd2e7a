package supervisor

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

// output takes all that a plugin prints, and keeps the line that best explains a crash.
type output struct {
	log   io.Writer
	ended chan struct{}

	mu       sync.Mutex
	words    string
	panicked bool // Go says why first, where Python says it last
}

func (o *output) Write(text []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.log != nil {
		_, _ = o.log.Write(text)
	}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && !o.panicked {
			o.words = fmt.Sprintf("%.300s", line)
			o.panicked = strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
		}
	}
	return len(text), nil
}

// lastWords waits a little for the output of a process that has exited.
func (o *output) lastWords(limit time.Duration) string {
	select {
	case <-o.ended:
	case <-time.After(limit):
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.words
}
