package syscall

import (
	"internal/bytealg"
	"sync"
)

// The environment starts empty, and holds what the program puts in it as "key=value".
var (
	environment      []string
	environmentMutex sync.Mutex
)

func findVariable(key string) int {
	for i, entry := range environment {
		if bytealg.IndexByteString(entry, '=') == len(key) && entry[:len(key)] == key {
			return i
		}
	}
	return -1
}

func Getenv(key string) (value string, found bool) {
	environmentMutex.Lock()
	if i := findVariable(key); i >= 0 {
		value, found = environment[i][len(key)+1:], true
	}
	environmentMutex.Unlock()
	return value, found
}

func Setenv(key, value string) error {
	entry := key + "=" + value
	if key == "" || bytealg.IndexByteString(key, '=') >= 0 || bytealg.IndexByteString(entry, 0) >= 0 {
		return EINVAL
	}
	environmentMutex.Lock()
	if i := findVariable(key); i >= 0 {
		environment[i] = entry
	} else {
		environment = append(environment, entry)
	}
	environmentMutex.Unlock()
	return nil
}

func Unsetenv(key string) error {
	environmentMutex.Lock()
	if i := findVariable(key); i >= 0 {
		environment = append(environment[:i], environment[i+1:]...)
	}
	environmentMutex.Unlock()
	return nil
}

func Clearenv() {
	environmentMutex.Lock()
	environment = nil
	environmentMutex.Unlock()
}

func Environ() []string {
	environmentMutex.Lock()
	copied := append([]string{}, environment...)
	environmentMutex.Unlock()
	return copied
}
