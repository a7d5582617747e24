#include "geo.h"

#include <math.h>

double earth_radius(void) { return 6371; }

static double radians(double degrees) { return degrees * (M_PI / 180); }

double distance(const struct Place* from, const struct Place* to) {
  const double north = sin(radians(to->latitude - from->latitude) / 2);
  const double east = sin(radians(to->longitude - from->longitude) / 2);
  const double share =
      north * north + cos(radians(from->latitude)) * cos(radians(to->latitude)) * east * east;
  return 2 * earth_radius() * atan2(sqrt(share), sqrt(1 - share));
}
