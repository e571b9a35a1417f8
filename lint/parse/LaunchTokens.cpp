#include "lint/parse/LaunchTokens.h"

#include <clang/Basic/IdentifierTable.h>

#include "lint/library/Library.h"

namespace cudalaunch {
namespace {

namespace tok = clang::tok;

constexpr size_t kMaxRecentTokens = 256;

int nesting(const clang::Token &token) {
  if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace))
    return 1;
  return token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) ? -1 : 0;
}

int angleNesting(const clang::Token &token) {
  if (token.is(tok::greatergreater))
    return -2;
  if (token.is(tok::greater))
    return -1;
  return token.is(tok::less) ? 1 : 0;
}

} // namespace

void LaunchTokens::add(const clang::Token &token) {
  if (token.isAnnotation())
    return;
  const clang::Token *previous = recent_.empty() ? nullptr : &recent_.back();
  if (token.is(tok::lesslessless) && previous && previous->isNot(tok::kw_operator))
    open(token);
  else if (part_ != Part::None)
    extend(token);
  else if (token.is(tok::identifier) && isLaunchFunction(token.getIdentifierInfo()->getName()))
    launches_.push_back({.location = token.getLocation()});
  recent_.push_back(token);
  if (recent_.size() > kMaxRecentTokens)
    recent_.pop_front();
}

void LaunchTokens::open(const clang::Token &brackets) {
  WrittenLaunch launch{.location = brackets.getLocation(), .configuration = {{}}};
  auto token = recent_.rbegin();
  if (angleNesting(*token) < 0) {
    std::vector<WrittenLaunch::Tokens> &arguments = launch.templateArguments;
    arguments.emplace_back();
    for (int depth = angleNesting(*token++); token != recent_.rend() && depth < 0; ++token) {
      depth += angleNesting(*token) + nesting(*token);
      if (depth == -1 && token->is(tok::comma))
        arguments.emplace(arguments.begin());
      else if (depth < 0)
        arguments.front().insert(arguments.front().begin(), *token);
    }
  }
  if (token != recent_.rend() && token->is(tok::identifier))
    launch.kernel = token->getIdentifierInfo()->getName();
  launches_.push_back(std::move(launch));
  part_ = Part::Configuration;
  depth_ = 0;
}

void LaunchTokens::extend(const clang::Token &token) {
  WrittenLaunch &launch = launches_.back();
  if (part_ == Part::BeforeArguments) {
    part_ = token.is(tok::l_paren) ? Part::Arguments : Part::None;
    launch.arguments.emplace_back();
    return;
  }
  depth_ += nesting(token);
  auto &list = part_ == Part::Configuration ? launch.configuration : launch.arguments;
  if (depth_ < 0 || (depth_ == 0 && token.is(tok::semi)))
    part_ = Part::None;
  else if (part_ == Part::Configuration && depth_ == 0 && token.is(tok::greatergreatergreater))
    part_ = Part::BeforeArguments;
  else if (depth_ == 0 && token.is(tok::comma))
    list.emplace_back();
  else
    list.back().push_back(token);
}

} // namespace cudalaunch
