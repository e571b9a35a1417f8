// The changes that keep a launch's result, ranked by the cost model on first use.
#pragma once

#include "lint/fix/Transform.h"
#include "lint/report/Measurement.h"

namespace cudalaunch {

class LaunchFixes : public LaunchViews {
public:
  /// Whether a candidate's edits are safe for the site's other configurations.
  using SiblingCheck = std::function<bool(const Candidate &)>;

  LaunchFixes(const LaunchViews &views, std::vector<Measurement> measurements,
              SiblingCheck suitsSiblings)
      : LaunchViews(views), measurements_(std::move(measurements)),
        suitsSiblings_(std::move(suitsSiblings)) {}

  /// The changes that are worth making, best first.
  const std::vector<Candidate> &candidates() const;
  /// What one array for each field would gain over the records. It has no edits, so it is
  /// not among the candidates. Nothing if the work cannot be counted.
  std::optional<Candidate> splitIntoFields(const RecordSizes &records) const;
  /// Why no rewrite of the loop or access would keep the result. Empty if none was tried.
  std::string refusalAt(const Location &place) const;
  /// Whether the edits that another configuration of the site proposes are safe for this one too.
  bool admits(const Candidate &candidate) const;

private:
  std::vector<Measurement> measurements_;
  SiblingCheck suitsSiblings_;
  mutable std::optional<std::vector<Candidate>> candidates_;
  mutable std::map<Location, std::string> refusals_;
};

} // namespace cudalaunch
