// Lists cities by their distance from Greenwich. docs/rom.md builds it with and without the ROM.
#include <stdio.h>
#include <stdlib.h>

#include "../library/geo.h"

struct City {
  const char* name;
  struct Place place;
};

static const struct Place greenwich = {51.4779, 0};

static int nearer(const void* first, const void* second) {
  const struct City *left = first, *right = second;
  return distance(&greenwich, &left->place) < distance(&greenwich, &right->place) ? -1 : 1;
}

int main(void) {
  struct City cities[] = {
      {"Tokyo", {35.6895, 139.6917}}, {"Paris", {48.8566, 2.3522}}, {"Nairobi", {-1.2921, 36.8219}}};
  const size_t count = sizeof cities / sizeof *cities;
  qsort(cities, count, sizeof *cities, nearer);
  for (size_t index = 0; index < count; index++) {
    char line[40];
    snprintf(line, sizeof line, "%-8s%7.1f km", cities[index].name,
             distance(&greenwich, &cities[index].place));
    puts(line);
  }
}
