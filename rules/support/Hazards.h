// What the rules about races, barriers and uninitialised memory share.
#pragma once

#include "rules/support/Findings.h"

namespace cudalaunch {

/// "thread 37", "thread (5, 2)", and with "of block 3" where the block tells.
std::string threadOf(const Hazard &hazard, const Participant &one);
/// "tile", and "tile[2][5]".
std::string arrayOf(const Kernel &kernel, const Hazard &hazard);
std::string elementOf(const Kernel &kernel, const Hazard &hazard);
/// "thread 0 reads tile[37] on line 16 while thread 37 stores it on line 14 of the next iteration".
std::string describeRace(const Kernel &kernel, const Hazard &hazard);

/// Whether both threads go through one expression to the address, so that no barrier can help.
bool updatesOneAddress(const Hazard &race);
bool isInOneStatement(const Hazard &race);

/// A finding at the hazard's second operation, with what was assumed and the calls that lead there.
PendingFinding &reportHazard(Findings &findings, const Instance &variant, const Hazard &hazard,
                             std::string message);
/// Also lists the other accesses, and offers `barrier` where the hazard has a place for it.
PendingFinding &reportRace(Findings &findings, const Instance &variant, const Hazard &hazard,
                           const std::string &remedy, const std::string &barrier);

} // namespace cudalaunch
