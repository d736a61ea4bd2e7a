package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/windows"
)

func TestAFileThatIsOpenElsewhereIsRefusedBeforeTheWork(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.csv")
	// As a spreadsheet has it: others may only read.
	handle, err := windows.CreateFile(windows.StringToUTF16Ptr(path), windows.GENERIC_READ, windows.FILE_SHARE_READ,
		nil, windows.CREATE_NEW, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer os.NewFile(uintptr(handle), path).Close()
	if _, err := Claim(path, true); !errors.Is(err, ErrInUse) {
		t.Errorf("error %v", err)
	}
}
