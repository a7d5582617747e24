package meter

import _ "embed"

//go:embed unit.txt
var Unit string

func scale(raw int) int { return raw * 3 }
