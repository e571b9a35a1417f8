// The registry. To add a rule: its file here, a line in Rules.cpp, docs/rules/<name>.md and
// test/rules/<name>.cu.
#pragma once

#include "rules/Findings.h"

namespace cudalaunch {

struct Rule {
  std::string_view name;
  std::string_view summary;
  void (*check)(const Subject &, Findings &);
};

std::span<const Rule> allRules();
const Rule *findRule(std::string_view name);
/// The rule's page from docs/rules.
std::string_view pageOf(const Rule &rule);

/// Runs every rule, and keeps one finding for each cause.
std::vector<Finding> check(const Subject &launch);

void checkSmallBlock(const Subject &launch, Findings &findings);
void checkPartialWarp(const Subject &launch, Findings &findings);
void checkNarrowBlock(const Subject &launch, Findings &findings);
void checkColumnMajorAccess(const Subject &launch, Findings &findings);
void checkStridedAccess(const Subject &launch, Findings &findings);
void checkBankConflict(const Subject &launch, Findings &findings);
void checkLowOccupancy(const Subject &launch, Findings &findings);
void checkSmallGrid(const Subject &launch, Findings &findings);
void checkRegisterSpill(const Subject &launch, Findings &findings);

} // namespace cudalaunch
