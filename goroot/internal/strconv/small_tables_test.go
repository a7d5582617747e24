package strconv_test

import (
	"internal/strconv"
	"testing"
)

func TestEveryPowerMatchesTheFullTable(t *testing.T) {
	if wrong := strconv.WrongPowers(); len(wrong) > 0 {
		t.Error("wrong mantissas for the powers", wrong)
	}
}
