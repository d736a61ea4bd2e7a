package web

import (
	"crypto/rand"
	"net/http"
	"sync"
	"time"

	"github.com/tutti-midi/tutti/host/internal/live"
)

// takes holds the take of each live session, and of the last few that have ended with one.
type takes struct {
	mu    sync.Mutex
	byID  map[string]*live.Take
	ended []string // oldest first
}

func (t *takes) begin() (id string, take *live.Take) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byID == nil {
		t.byID = map[string]*live.Take{}
	}
	id, take = rand.Text(), &live.Take{}
	t.byID[id] = take
	return id, take
}

func (t *takes) end(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byID[id].IsEmpty() {
		delete(t.byID, id)
		return
	}
	t.ended = append(t.ended, id)
	if len(t.ended) > maxSessions {
		delete(t.byID, t.ended[0])
		t.ended = t.ended[1:]
	}
}

func (t *takes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	t.mu.Lock()
	take := t.byID[r.URL.Query().Get("session")]
	t.mu.Unlock()
	if take == nil || take.IsEmpty() {
		refuse(w, http.StatusNotFound, "nothing was played in that session, or tutti has since been restarted")
		return
	}
	w.Header().Set("Content-Type", "audio/midi")
	w.Header().Set("Content-Disposition", "attachment; filename="+live.TakeName(time.Now()))
	_, _ = w.Write(take.MIDI()) // the client may have gone
}
