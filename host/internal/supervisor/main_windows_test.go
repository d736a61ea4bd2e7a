package supervisor

import (
	"os"
	"testing"

	"github.com/tutti-midi/tutti/host/internal/fake"
)

func TestMain(m *testing.M) {
	fake.ServeIfPlugin()
	os.Exit(m.Run())
}
