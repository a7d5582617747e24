package sig

// In Go these are markers that a tool looks for in a binary.

func BoringCrypto()   {}
func FIPSOnly()       {}
func StandardCrypto() {}
