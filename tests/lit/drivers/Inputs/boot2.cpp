// Takes the place of the vendor's boot2 in flash, and must not run.
// lint: -target=bl602
int main() { return 9; }
