package main

import (
	"fmt"
	"testing"
)

func TestFails(t *testing.T) {
	t.Run("inner", func(t *testing.T) {
		t.Fatal("stop")
		t.Error("never")
	})
	t.Errorf("got %d", 1)
}

func TestHangs(t *testing.T) {
	for testing.Short() {
	}
}

func Example() {
	fmt.Println("a")
	// Output: b
}
