// A confirmation gives each suspect the rounds that it had, and no fewer than the usual.
#include "sweep/proposal.h"

void propose_confirmation(Proposal *proposal)
{
    if (proposal->request->kind == SWEEP_CONFIRMATION)
        proposal_want_own_rounds(proposal);
}
