package fake

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Running returns the processes that were started from a folder.
func Running(folder string) (pids []int) {
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range lines {
		if line, _ := os.ReadFile(path); bytes.HasPrefix(line, []byte(folder)) {
			pid, _ := strconv.Atoi(strings.Split(path, "/")[2])
			pids = append(pids, pid)
		}
	}
	return pids
}
