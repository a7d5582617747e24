package meter

import "testing"

func expect(t *testing.T, got, want int) {
	t.Helper()
	t.Logf("got %d\nwant %d", got, want)
	if got != want {
		t.Fail()
	}
}

func TestScale(t *testing.T) {
	t.Cleanup(func() { t.Log("cleaned") })
	t.Run("small value", func(t *testing.T) {
		t.Parallel()
		expect(t, scale(1), 3)
	})
	t.Run("small value", func(t *testing.T) {
		if testing.Short() {
			t.Skip("slow")
		}
	})
}

func FuzzScale(f *testing.F) {
	f.Add(2)
	f.Fuzz(func(t *testing.T, raw int) { expect(t, scale(raw), raw+raw+raw) })
}

func BenchmarkScale(b *testing.B) {
	for b.Loop() {
		scale(2)
	}
	b.ReportMetric(3, "factor")
}
