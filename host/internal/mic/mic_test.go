package mic

import (
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestAChangeOfDeviceIsWaitedForAndUnpluggingIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := &Mic{queue: make(chan []byte)}
		go func() {
			m.queue <- []byte("old ")
			time.Sleep(3 * time.Second)
			m.queue <- []byte("new")
		}()
		if heard, err := io.ReadAll(m); string(heard) != "old new" || !errors.Is(err, errStopped) {
			t.Errorf("heard %q, and then %v", heard, err)
		}
	})
}
