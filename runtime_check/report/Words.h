// The wording and the table that the formats share.
#pragma once

#include "runtime_check/report/Results.h"

namespace cudalaunch::check {

const char *nameOf(Verdict verdict);
const char *nameOf(Status status);
const char *nameOf(Output output);

/// As in "1.70x", or "-".
std::string factor(std::optional<double> speedup);
/// The same, or for a range as in "3.00-9.00x".
std::string factor(std::optional<double> least, std::optional<double> most);
std::string placeOf(const std::string &file, int line);
/// As in "copy<<<2048x128, 4x64>>>".
std::string titleOf(const LaunchResult &launch, const Site &site);
/// As in "block 128x2".
std::string changeOf(const Row &row);
/// As in "block 128x2 is 1.70x faster".
std::string outcomeOf(const Row &row);
/// What the user should know to trust a launch's figures, and to apply its best change.
std::vector<std::string> notesOn(const LaunchResult &launch);
/// One line for all the launches that were not replayed; empty if there are none.
std::string skipsIn(const Journal &journal);
/// As in "2 confirmed, 1 refuted".
std::string tallyOf(const Results &results);
/// As in "fast.patch holds 2 changes".
std::string summaryOf(const Patch &patch);
/// A line for each change of the patch, and for each gain that is left out.
std::vector<std::string> contentsOf(const Patch &patch, const std::vector<Site> &sites);
std::string methodOf(const Results &results);

/// The rows worth a line of their own. The rest of a sweep is in its heat map.
std::vector<const Row *> listedRows(const LaunchResult &launch);
/// The heading, then the cells of each listed row.
std::vector<std::vector<std::string>> tableOf(const LaunchResult &launch);

} // namespace cudalaunch::check
