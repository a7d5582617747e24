#pragma once

struct Place {
  double latitude, longitude;  // In degrees.
};

// Both in kilometres.
double earth_radius(void);
double distance(const struct Place* from, const struct Place* to);
