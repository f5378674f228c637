// Package hmm implements hidden Markov models whose emissions are categorical,
// Gaussian, mixtures of Gaussians, or of another of the [Families].
//
// States and symbols are integers from 0. A [Model] is immutable and safe for
// concurrent use. Its methods answer one question each; the same methods on a
// [Workspace] reuse memory, and can be interrupted and limited. [Fit] and
// [FitLabeled] learn models, and a [Counter] with [Model.Update] does so in a stream.
//
// Logs are natural, ties go to the earlier state, and an empty sequence has
// probability 1. Results are right at any length, with zeros anywhere in the model.
package hmm
