#include "runtime_check/core/Serialize.h"

#include "runtime_check/core/Card.h"
#include "runtime_check/core/Journal.h"
#include "runtime_check/core/OptionalJson.h"
#include "runtime_check/core/Plan.h"
#include "runtime_check/core/Recording.h"

namespace cudalaunch::check {

#define FIELDS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE
FIELDS(Geometry, grid, block, sharedBytes)
FIELDS(Parameter, name, kind, bytes, value, element, elementBytes, extentBytes, fields, offset)
FIELDS(Candidate, kind, grid, block, gridFactor, addedSharedBytes, reordersFloats, image, problem)
FIELDS(Site, file, line, kernel, symbol, grid, block, sharedBytes, tiedBy, gridFollowsBlock,
       parameters, candidates, wanted, rebuiltImage)
FIELDS(Settings, sweep, sweepsEveryShape, blocks, coldCache, maxReplays, budgetSeconds,
       timeoutSeconds, tolerance)
FIELDS(Plan, settings, journal, sites)
FIELDS(Trial, origin, candidate, geometry, status, detail, output, tolerance, registers, occupancy,
       microseconds)
FIELDS(Replay, symbol, gpu, trials, tolerance, caveats, savedBytes, seconds)
FIELDS(Entry, event, site, text, replay)
FIELDS(Card, name, major, minor, sms, clockMhz, l2Kib, bandwidthGbs, blockStartNs, launchUs,
       dramEfficiency)
FIELDS(Totals, count, nanoseconds)
FIELDS(RecordedLaunch, geometry, arguments, totals)
FIELDS(RecordedKernel, symbol, registers, staticSharedBytes, totals, launches)
FIELDS(Recording, gpu, kernels)
FIELDS(Part, recording, complete, dropped, failure)
#undef FIELDS

template <class T> std::string serialize(const T &value) {
  return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class T> T deserialize(const std::string &text) {
  return nlohmann::json::parse(text).get<T>();
}

template std::string serialize(const Plan &);
template std::string serialize(const Site &);
template std::string serialize(const Entry &);
template std::string serialize(const Card &);
template std::string serialize(const Part &);
template Part deserialize(const std::string &);
template Plan deserialize(const std::string &);
template Site deserialize(const std::string &);
template Entry deserialize(const std::string &);
template Card deserialize(const std::string &);

} // namespace cudalaunch::check
