// Times GHMM for kernels.py. Reads states, symbols, steps, the three tables and the
// sequence; writes nanoseconds per step and the answer for forward, Viterbi and the E-step.
#include <ghmm/foba.h>
#include <ghmm/model.h>
#include <ghmm/reestimate.h>
#include <ghmm/sequence.h>
#include <ghmm/viterbi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double next(void) {
  double x;
  if (scanf("%lf", &x) != 1) exit(1);
  return x;
}

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1e9 + t.tv_nsec;
}

static ghmm_dmodel *read_model(int n, int symbols) {
  int *degrees = malloc(n * sizeof(int));
  for (int i = 0; i < n; i++) degrees[i] = n;
  ghmm_dmodel *m = ghmm_dmodel_calloc(symbols, n, GHMM_kDiscreteHMM, degrees, degrees);
  m->prior = -1;
  for (int i = 0; i < n; i++) m->s[i].pi = next();
  for (int i = 0; i < n; i++) {
    m->s[i].in_states = m->s[i].out_states = n;
    for (int j = 0; j < n; j++) {
      m->s[i].out_id[j] = j;
      m->s[j].in_id[i] = i;
      m->s[i].out_a[j] = m->s[j].in_a[i] = next();
    }
  }
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < symbols; k++) m->s[i].b[k] = next();
  }
  return m;
}

int main(void) {
  int n = next(), symbols = next(), steps = next(), length;
  ghmm_dmodel *m = read_model(n, symbols);
  ghmm_dseq *data = ghmm_dseq_calloc(1);
  int *obs = data->seq[0] = malloc(steps * sizeof(int));
  data->seq_len[0] = steps;
  double **alpha = malloc(steps * sizeof(double *)), *scale = malloc(steps * sizeof(double));
  for (int t = 0; t < steps; t++) {
    obs[t] = next();
    alpha[t] = malloc(n * sizeof(double));
  }

  double forward = 0, viterbi = 0;
  for (int algorithm = 0; algorithm < 3; algorithm++) {
    double best = 1e300, began = now();
    for (int runs = 0; runs < 2 || now() - began < 2e8; runs++) {
      double start = now();
      if (algorithm == 0) ghmm_dmodel_forward(m, obs, steps, alpha, scale, &forward);
      if (algorithm == 1) free(ghmm_dmodel_viterbi(m, obs, steps, &length, &viterbi));
      if (algorithm == 2) ghmm_dmodel_baum_welch_nstep(m, data, 1, 0);
      if (now() - start < best) best = now() - start;
    }
    fprintf(stderr, "result %.17g %.17g\n", best / steps, algorithm == 1 ? viterbi : forward);
  }
  return 0;
}
