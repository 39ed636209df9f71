#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace reference {

/// A part of a model, by its index in the list of its kind.
struct Culprit {
  enum class Kind { body, spring, row, joint, deformable };

  Kind kind = Kind::body;
  std::size_t index = 0;  ///< of a row: its joint's, in Model::row_joints
  std::size_t row = 0;    ///< of a row: its place in that joint

  [[nodiscard]] std::string name() const {
    const std::string number = std::to_string(index);
    switch (kind) {
      case Kind::spring:
        return "spring " + number;
      case Kind::row:
        return "row " + std::to_string(row) + " of row joint " + number;
      case Kind::joint:
        return "joint " + number;
      case Kind::deformable:
        return "deformable " + number;
      case Kind::body:
        break;
    }
    return "body " + number;
  }
};

/// Equations that could not be solved, and the constraint with the largest residual in them.
class NoConvergence : public std::runtime_error {
 public:
  NoConvergence(const std::string& trouble, const Culprit& culprit)
      : std::runtime_error(trouble + ": the largest residual is that of " + culprit.name()),
        culprit_(culprit) {}

  [[nodiscard]] const Culprit& culprit() const { return culprit_; }

 private:
  Culprit culprit_;
};

}  // namespace reference
